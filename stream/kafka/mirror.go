package kafka

import (
	"context"
	"errors"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"go.uber.org/zap"
)

// mirror copies the stored offsets to the consumer group until ctx ends, and
// once more then. They are for lag monitors alone, and are never read back.
func (s *Source) mirror(ctx context.Context) {
	ticker := time.NewTicker(mirrorEvery)
	defer ticker.Stop()
	failing := false
	for ctx.Err() == nil {
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
		err := s.commit(context.WithoutCancel(ctx))
		if err != nil && !failing {
			s.log.Warn("cannot mirror offsets, so lag monitors will be wrong", zap.String("group", s.settings.Group), zap.Error(err))
		}
		failing = err != nil
	}
}

func (s *Source) commit(ctx context.Context) error {
	topics := map[string][]kafkago.OffsetCommit{}
	for _, p := range s.Status().Partitions {
		topics[p.Topic] = append(topics[p.Topic], kafkago.OffsetCommit{Partition: p.Partition, Offset: p.Next})
	}
	if len(topics) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, mirrorTimeout)
	defer cancel()
	// Generation -1 commits without joining the group.
	reply, err := s.client.OffsetCommit(ctx, &kafkago.OffsetCommitRequest{GroupID: s.settings.Group, GenerationID: -1, Topics: topics})
	if err != nil {
		return err
	}
	for _, partitions := range reply.Topics {
		for _, p := range partitions {
			err = errors.Join(err, p.Error)
		}
	}
	return err
}
