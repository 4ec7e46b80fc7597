package kafka

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/fetch"
	"go.uber.org/zap"

	"github.com/trackerd/trackerd/stream"
)

// maxReplyBytes bounds one broker's reply, whatever its number of partitions.
const maxReplyBytes = 32 << 20

// fetch asks each leader for its hungry partitions, all at once.
func (s *Source) fetch(ctx context.Context, leaders map[int][]*partition) error {
	var (
		wg   sync.WaitGroup
		errs = make([]error, len(leaders))
		next = 0
	)
	for _, partitions := range leaders {
		err := &errs[next]
		next++
		wg.Go(func() { *err = s.fetchFrom(ctx, partitions) })
	}
	wg.Wait()
	return errors.Join(errs...)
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
			Partition: int32(p.Partition), FetchOffset: p.fetched, PartitionMaxBytes: fetchBytes,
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
			switch code := kafkago.Error(part.ErrorCode); code {
			case 0:
				err = p.read(&part, at)
			case kafkago.OffsetOutOfRange:
				err = s.reposition(ctx, p)
			default:
				err = code
			}
			if err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", p, err))
			}
		}
	}
	return errors.Join(errs...)
}

// reposition moves a partition whose next record no longer exists to its first,
// and keeps a note of the gap among the rejects.
func (s *Source) reposition(ctx context.Context, p *partition) error {
	first, end, err := s.bounds(ctx, p.Topic, p.Partition)
	if err != nil {
		return err
	}
	var reason string
	switch {
	case p.fetched < first:
		s.lost.Add(first - p.fetched)
		reason = fmt.Sprintf("Kafka deleted offsets %d to %d before they were read: raise the topic's retention", p.fetched, first-1)
	case p.fetched > end:
		p.Live = min(p.Live, first)
		reason = fmt.Sprintf("the partition now ends at offset %d, so it was recreated or truncated: reading it again from %d", end, first)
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
