package kafka

import (
	"time"

	"github.com/trackerd/trackerd/stream"
)

// batches ends a round, and its pass if that is done. It returns what there is
// to deliver, which may be nothing.
func (s *Source) batches(done bool) []stream.Batch {
	wall := time.Now().UTC()
	before := s.clock.now
	b := stream.Batch{Behind: !done}
	for _, p := range s.partitions {
		for _, r := range p.records {
			b.Articles = append(b.Articles, s.clock.dateArticle(r, p, wall))
		}
		b.Rejects = append(b.Rejects, p.rejects...)
		p.records, p.rejects = nil, nil
	}
	if done {
		s.clock.advance(s.partitions, s.passBegan)
		s.passBegan = time.Time{}
		s.passesDone++
	}
	b.Clock = s.clock.now
	b.Offsets = s.changedOffsets()

	// The end of the first pass is always delivered, since a new desk's feeds wait for it.
	firstDone := done && s.passesDone == 1
	if len(b.Offsets) == 0 && len(b.Rejects) == 0 && s.windowsBefore(b.Clock) == s.windowsBefore(s.deliveredClock) && !firstDone {
		return nil
	}
	// A first backlog pages nobody, nor do the windows after it until more comes.
	if before.IsZero() && s.partitions.hadBacklog() || s.partitions.onlyBacklog() {
		b.CatchUp = true
		return []stream.Batch{b}
	}
	// Nor does the stale part of a long downtime.
	stale := s.clock.staleBefore(wall)
	b.CatchUp = s.clock.caughtUp && before.Before(stale)
	if b.CatchUp && b.Clock.After(stale) {
		b.Clock = stale
		return []stream.Batch{b, {Clock: s.clock.now}}
	}
	return []stream.Batch{b}
}

// changedOffsets returns the positions that have changed since it was last called.
func (s *Source) changedOffsets() (offsets []stream.Offset) {
	for _, p := range s.partitions {
		if p.position != p.stored {
			offsets = append(offsets, p.offset())
			p.stored = p.position
		}
	}
	return offsets
}

// windowsBefore counts the window ends up to t.
func (s *Source) windowsBefore(t time.Time) int64 { return t.UnixNano() / int64(s.settings.Hop) }
