package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"

	kafkago "github.com/segmentio/kafka-go"

	"github.com/trackerd/trackerd/stream"
)

// discover takes on new partitions, and groups the hungry ones by their leader.
// A topic that has never existed is returned as missing, and holds nothing back.
// The client answers from a cache that it refreshes every few seconds.
func (s *Source) discover(ctx context.Context) (leaders map[int][]*partition, missing []string, err error) {
	cluster, err := s.client.Metadata(ctx, &kafkago.MetadataRequest{Topics: s.settings.Topics})
	if err != nil {
		return nil, nil, err
	}
	var found []*partition
	leaders = map[int][]*partition{}
	for _, topic := range cluster.Topics {
		known := slices.ContainsFunc(s.merger.partitions, func(p *partition) bool { return p.Topic == topic.Name })
		if !known && errors.Is(topic.Error, kafkago.UnknownTopicOrPartition) {
			missing = append(missing, topic.Name)
			continue
		} else if topic.Error != nil {
			return nil, nil, fmt.Errorf("topic %s: %w", topic.Name, topic.Error)
		}
		for _, part := range topic.Partitions {
			var p *partition
			if i, ok := s.merger.find(topic.Name, part.ID); ok {
				p = s.merger.partitions[i]
			} else if p, err = s.open(ctx, topic.Name, part.ID); err == nil {
				found = append(found, p)
			} else {
				return nil, nil, fmt.Errorf("%s/%d: %w", topic.Name, part.ID, err)
			}
			if p.hungry() {
				leaders[part.Leader.ID] = append(leaders[part.Leader.ID], p)
			}
		}
		// A topic that was made again with fewer partitions has no more in the rest.
		for _, p := range s.merger.partitions {
			if p.Topic == topic.Name && p.Partition >= len(topic.Partitions) {
				p.atEnd = true
			}
		}
	}
	// They join together, so that a new database stores the whole of its backlog's extent or none.
	for _, p := range found {
		s.merger.add(p)
	}
	s.firstLook = false
	return leaders, missing, nil
}

// open starts a partition at its earliest record.
func (s *Source) open(ctx context.Context, topic string, number int) (*partition, error) {
	first, end, err := s.bounds(ctx, topic, number)
	if err != nil {
		return nil, err
	}
	o := stream.Offset{Topic: topic, Partition: number, Next: first, Live: first}
	if s.firstLook {
		o.Live = end
	}
	return newPartition(o, s.settings.Fields)
}
