package kafka

import (
	"context"
	"errors"
	"fmt"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/fetch"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/trackerd/trackerd/stream"
)

// maxReplyBytes bounds one broker's reply, whatever its number of partitions.
const maxReplyBytes = 32 << 20

// fetch asks each leader for its hungry partitions, all at once.
func (s *Source) fetch(ctx context.Context, leaders map[int][]*partition) error {
	var fetches errgroup.Group
	for _, partitions := range leaders {
		fetches.Go(func() error { return s.fetchFrom(ctx, partitions) })
	}
	return fetches.Wait()
}

// fetchFrom uses the protocol itself, since the library's readers deliver
// aborted records, and pass over lost ones in silence.
func (s *Source) fetchFrom(ctx context.Context, partitions []*partition) error {
	request := &fetch.Request{
		ReplicaID: -1, SessionEpoch: -1, MaxBytes: maxReplyBytes, IsolationLevel: int8(kafkago.ReadCommitted),
	}
	for _, p := range partitions {
		if n := len(request.Topics); n == 0 || request.Topics[n-1].Topic != p.Topic {
			request.Topics = append(request.Topics, fetch.RequestTopic{Topic: p.Topic})
		}
		topic := &request.Topics[len(request.Topics)-1]
		topic.Partitions = append(topic.Partitions, fetch.RequestPartition{
			Partition: int32(p.Partition), FetchOffset: p.wanted(), PartitionMaxBytes: fetchBytes,
			CurrentLeaderEpoch: -1, LogStartOffset: -1,
		})
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	message, err := s.client.Transport.RoundTrip(ctx, s.client.Addr, request)
	if err != nil {
		return err
	}
	reply, at := message.(*fetch.Response), arrival{s.merger.round, time.Now().UTC()}
	if reply.ErrorCode != 0 {
		return kafkago.Error(reply.ErrorCode)
	}
	var errs []error
	for _, topic := range reply.Topics {
		for _, part := range topic.Partitions {
			i, ok := s.merger.find(topic.Topic, int(part.Partition))
			if !ok {
				continue
			}
			p := s.merger.partitions[i]
			if err := s.receive(ctx, p, &part, at); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", p, err))
			}
		}
	}
	return errors.Join(errs...)
}

// receive takes a broker's reply for one partition.
func (s *Source) receive(ctx context.Context, p *partition, reply *fetch.ResponsePartition, at arrival) error {
	switch code := kafkago.Error(reply.ErrorCode); {
	case code != 0 && code != kafkago.OffsetOutOfRange:
		return code
	case p.doubted:
		remade, err := replaced(p.last, reply)
		if remade && err == nil {
			err = s.reposition(ctx, p, true)
		}
		p.doubted = err != nil
		return err
	case code != 0:
		return s.reposition(ctx, p, false)
	}
	return p.read(reply, at)
}

// reposition moves a partition that was made again, or whose next record no
// longer exists, to its first record, and keeps a note among the rejects.
func (s *Source) reposition(ctx context.Context, p *partition, remade bool) error {
	first, end, err := s.bounds(ctx, p.Topic, p.Partition)
	if err != nil {
		return err
	}
	var reason string
	switch {
	case remade || p.fetched > end:
		p.Live = min(p.Live, first)
		reason = fmt.Sprintf("the partition no longer has the records that were read, so it was recreated or truncated: reading it again from offset %d", first)
	case p.fetched < first:
		s.lost.Add(first - p.fetched)
		reason = fmt.Sprintf("Kafka deleted offsets %d to %d before they were read: raise the topic's retention", p.fetched, first-1)
	default:
		return kafkago.OffsetOutOfRange
	}
	origin := fmt.Sprintf("%s@%d", p, p.fetched)
	s.log.Error("Kafka records are lost", zap.String("at", origin), zap.String("reason", reason))
	p.push(record{offset: p.fetched, round: s.merger.round, reject: &stream.Reject{Origin: origin, Reason: reason}})
	p.fetched, p.end = first, end
	return nil
}

// bounds returns a partition's first offset, and the end of its committed records.
func (s *Source) bounds(ctx context.Context, topic string, number int) (first, end int64, err error) {
	reply, err := s.client.ListOffsets(ctx, &kafkago.ListOffsetsRequest{
		IsolationLevel: kafkago.ReadCommitted,
		Topics:         map[string][]kafkago.OffsetRequest{topic: {kafkago.FirstOffsetOf(number), kafkago.LastOffsetOf(number)}},
	})
	if err != nil {
		return 0, 0, err
	}
	offsets := reply.Topics[topic][0]
	return offsets.FirstOffset, offsets.LastOffset, offsets.Error
}
