package kafka

import (
	"time"

	"github.com/trackerd/trackerd/stream"
)

// batches ends a round, and its pass if that is done. It returns what there is
// to deliver, which may be nothing.
func (s *Source) batches(done bool) []stream.Batch {
	wall, before := time.Now().UTC(), s.clock.now
	b := stream.Batch{Behind: !done}
	for _, p := range s.partitions {
		for _, r := range p.records {
			b.Articles = append(b.Articles, s.clock.date(r, p, wall))
		}
		b.Rejects = append(b.Rejects, p.rejects...)
		p.records, p.rejects = nil, nil
	}
	if done {
		s.clock.advance(s.partitions, s.pass)
		s.pass = time.Time{}
		s.passes++
	}
	b.Clock, b.Offsets = s.clock.now, s.moved()

	// The end of the first pass is news too: a new desk's feeds wait for it.
	firstDone := done && s.passes == 1
	if len(b.Offsets) == 0 && len(b.Rejects) == 0 && s.hops(b.Clock) == s.hops(s.delivered) && !firstDone {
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

// moved returns the positions that have changed since it was last called.
func (s *Source) moved() (offsets []stream.Offset) {
	for _, p := range s.partitions {
		if p.Offset != p.stored {
			offsets, p.stored = append(offsets, p.Offset), p.Offset
		}
	}
	return offsets
}

// hops counts the window ends up to t.
func (s *Source) hops(t time.Time) int64 { return t.UnixNano() / int64(s.settings.Hop) }
