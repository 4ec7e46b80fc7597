package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"

	kafkago "github.com/segmentio/kafka-go"
)

// discover takes on new partitions, and groups them all by their leader. A
// topic that has never existed is returned as missing, and holds nothing back.
// The client answers from a cache that it refreshes every few seconds.
func (s *Source) discover(ctx context.Context) (leaders map[kafkago.Broker][]*partition, missing []string, err error) {
	cluster, err := s.client.Metadata(ctx, &kafkago.MetadataRequest{Topics: s.settings.Topics})
	if err != nil {
		return nil, nil, err
	}
	var found []*partition
	leaders = map[kafkago.Broker][]*partition{}
	for _, topic := range cluster.Topics {
		known := slices.ContainsFunc(s.partitions, func(p *partition) bool { return p.Topic == topic.Name })
		if !known && errors.Is(topic.Error, kafkago.UnknownTopicOrPartition) {
			missing = append(missing, topic.Name)
			continue
		}
		if topic.Error != nil {
			return nil, nil, fmt.Errorf("topic %s: %w", topic.Name, topic.Error)
		}
		for _, part := range topic.Partitions {
			p := s.partitions.find(topic.Name, part.ID)
			if p == nil {
				p, err = s.open(ctx, topic.Name, part.ID)
				if err != nil {
					return nil, nil, fmt.Errorf("%s/%d: %w", topic.Name, part.ID, err)
				}
				found = append(found, p)
			}
			leaders[part.Leader] = append(leaders[part.Leader], p)
		}
		for _, p := range s.partitions {
			if p.Topic == topic.Name && p.Partition >= len(topic.Partitions) {
				s.abandon(p)
			}
		}
	}
	// They join together, so that the whole of a backlog's extent is stored or none.
	s.partitions.add(found...)
	s.connected = true
	return leaders, missing, nil
}

// open starts a partition at its earliest record. What it holds at the source's
// first look is a backlog; one that appears later has only new records.
func (s *Source) open(ctx context.Context, topic string, number int) (*partition, error) {
	first, end, err := s.bounds(ctx, topic, number)
	if err != nil {
		return nil, err
	}
	at := position{Topic: topic, Partition: number, Next: first, BacklogEnd: end}
	if s.connected {
		at.BacklogEnd = first
	}
	return newPartition(at, s.decoder), nil
}
