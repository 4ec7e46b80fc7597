package kafka

import (
	"context"
	"fmt"

	kafkago "github.com/segmentio/kafka-go"
	"go.uber.org/zap"

	"github.com/trackerd/trackerd/stream"
)

// reposition moves a partition that was made again, or whose next record no
// longer exists, to its first record.
func (s *Source) reposition(ctx context.Context, p *partition, recreated bool) error {
	first, end, err := s.bounds(ctx, p.Topic, p.Partition)
	if err != nil {
		return err
	}
	switch {
	case recreated || p.Next > end:
		s.reportLoss(p, p.end-p.Next, fmt.Sprintf("the partition no longer has the records that were read, so it was recreated or truncated: reading it again from offset %d", first))
		p.BacklogEnd = min(p.BacklogEnd, first)
	case p.Next < first:
		s.reportLoss(p, first-p.Next, fmt.Sprintf("Kafka deleted offsets %d to %d before they were read: raise the topic's retention", p.Next, first-1))
	default:
		return kafkago.OffsetOutOfRange
	}
	p.Next = first
	p.end = end
	p.passEnd = unknownEnd
	return nil
}

// abandon empties a partition that its topic no longer has.
func (s *Source) abandon(p *partition) {
	if p.Next > 0 {
		s.reportLoss(p, p.end-p.Next, "the topic was recreated without this partition")
	}
	p.Next = 0
	p.BacklogEnd = 0
	p.end = 0
	p.passEnd = 0
}

// reportLoss reports records that will never be read, and keeps a note among the
// rejects. Nobody knows how many a deleted log held, so a loss counts at least 1.
func (s *Source) reportLoss(p *partition, offsets int64, reason string) {
	s.lost.Add(max(offsets, 1))
	origin := fmt.Sprintf("%s@%d", p, p.Next)
	s.log.Error("Kafka records are lost", zap.String("at", origin), zap.String("reason", reason))
	p.rejects = append(p.rejects, stream.Reject{Origin: origin, Reason: reason})
	p.Last = recordID{}
	p.needsCheck = false
}
