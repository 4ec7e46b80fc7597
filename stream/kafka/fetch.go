package kafka

import (
	"context"
	"errors"
	"fmt"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/fetch"
	"golang.org/x/sync/errgroup"
)

// fetch asks each leader for its partitions, all at once.
func (s *Source) fetch(ctx context.Context, leaders map[kafkago.Broker][]*partition) error {
	var fetches errgroup.Group
	for _, ofLeader := range leaders {
		fetches.Go(func() error { return s.fetchFrom(ctx, ofLeader) })
	}
	return fetches.Wait()
}

// fetchFrom uses the protocol itself, since the library's readers deliver
// aborted records, and pass over lost ones in silence.
func (s *Source) fetchFrom(ctx context.Context, ofLeader []*partition) error {
	request := fetch.Request{ReplicaID: -1, SessionEpoch: -1, MaxBytes: maxReplyBytes, IsolationLevel: int8(kafkago.ReadCommitted)}
	for _, p := range ofLeader {
		if n := len(request.Topics); n == 0 || request.Topics[n-1].Topic != p.Topic {
			request.Topics = append(request.Topics, fetch.RequestTopic{Topic: p.Topic})
		}
		topic := &request.Topics[len(request.Topics)-1]
		topic.Partitions = append(topic.Partitions, fetch.RequestPartition{
			Partition: int32(p.Partition), FetchOffset: p.fetchOffset(), PartitionMaxBytes: maxPartitionBytes,
			CurrentLeaderEpoch: -1, LogStartOffset: -1,
		})
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	message, err := s.client.RoundTrip(ctx, s.client.Addr, &rawFetch{Request: request})
	if err != nil {
		return err
	}
	reply := message.(*fetchReply)
	if reply.ErrorCode != 0 {
		return kafkago.Error(reply.ErrorCode)
	}
	var errs []error
	for _, topic := range reply.Topics {
		for _, part := range topic.Partitions {
			p := s.partitions.find(topic.Topic, int(part.Partition))
			if p == nil {
				continue
			}
			if err := s.receive(ctx, p, &part); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", p, err))
			}
		}
	}
	return errors.Join(errs...)
}

// receive takes a broker's reply for one partition.
func (s *Source) receive(ctx context.Context, p *partition, reply *partitionReply) error {
	switch code := kafkago.Error(reply.ErrorCode); {
	case code != 0 && code != kafkago.OffsetOutOfRange:
		return code
	case p.needsCheck && code == 0 && !reply.hasBatch() && reply.LastStableOffset > p.Last.Offset:
		return nil // other partitions filled the reply
	case p.needsCheck:
		recreated, err := reply.replaces(p.Last)
		if recreated && err == nil {
			err = s.reposition(ctx, p, true)
		}
		p.needsCheck = err != nil
		return err
	case code != 0:
		return s.reposition(ctx, p, false)
	}
	return p.read(reply)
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
