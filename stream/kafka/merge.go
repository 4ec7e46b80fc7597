package kafka

import (
	"cmp"
	"slices"
	"time"

	"github.com/trackerd/trackerd/stream"
)

// A merger turns the partitions' queues into batches. It does no I/O, and works
// in rounds: the caller fetches for each hungry partition, then asks for a batch.
type merger struct {
	partitions []*partition // by topic and number
	clock      clock
	round      int
	quietSince time.Time // the start of the last round, if it left every partition at its end
}

func (m *merger) add(p *partition) {
	i, _ := m.find(p.Topic, p.Partition)
	m.partitions = slices.Insert(m.partitions, i, p)
	m.clock.slack = max(m.clock.slack, time.Duration(p.Slack))
}

func (m *merger) find(topic string, number int) (int, bool) {
	return slices.BinarySearchFunc(m.partitions, number, func(p *partition, number int) int {
		return cmp.Or(cmp.Compare(p.Topic, topic), cmp.Compare(p.Partition, number))
	})
}

// batch ends the round that began at the given wall time.
func (m *merger) batch(began time.Time) stream.Batch {
	b := stream.Batch{CatchUp: m.inBacklog()}
	before := m.clock.now
	m.merge(&b)
	b.CatchUp = b.CatchUp || m.nothingLive()

	quiet := m.atEnd()
	if quiet && !m.quietSince.IsZero() && m.clock.now.Equal(before) && !m.expectsStep() {
		m.clock.drift(began.Sub(m.quietSince), began.UTC())
	}
	m.quietSince = time.Time{}
	if quiet {
		m.quietSince = began
	}
	b.Clock = m.clock.now

	for _, p := range m.partitions {
		p.Slack = int64(m.clock.slack)
		if o := p.position(); o != p.stored {
			b.Offsets, p.stored = append(b.Offsets, o), o
		}
		p.atEnd = false
	}
	m.round++
	return b
}

// merge takes heads in (time, partition) order for as long as no record that is
// still to be fetched could come first.
func (m *merger) merge(b *stream.Batch) {
	due := make([]time.Time, len(m.partitions))
	short := false
	look := func(i int) (known bool) {
		p := m.partitions[i]
		short = short || p.short()
		if len(p.queue) > 0 {
			due[i] = p.due()
		}
		return !p.short() || p.atEnd
	}
	for i := range m.partitions {
		if !look(i) {
			return
		}
	}
	for {
		first := -1
		for i, p := range m.partitions {
			if len(p.queue) > 0 && (first < 0 || due[i].Before(due[first])) {
				first = i
			}
		}
		// An end that was seen in this round says nothing about what was written
		// during it, so this round's records wait for the next.
		if first < 0 || short && m.partitions[first].queue[0].round == m.round {
			return
		}
		m.clock.reach(due[first], m.confirms)
		m.take(m.partitions[first].pop(), b)
		if !look(first) {
			return
		}
	}
}

func (m *merger) take(r record, b *stream.Batch) {
	if r.reject != nil {
		b.Rejects = append(b.Rejects, *r.reject)
		return
	}
	if r.article.Available().Before(m.clock.now) {
		r.article.Seen = m.clock.now
	}
	b.Articles = append(b.Articles, r.article)
}

// confirms reports whether several waiting records lie at or beyond t.
func (m *merger) confirms(t time.Time) bool {
	var times []time.Time
	for _, p := range m.partitions {
		times = p.times(times)
	}
	return len(slices.DeleteFunc(times, t.After)) >= witnesses
}

func (m *merger) atEnd() bool {
	return len(m.partitions) > 0 && !slices.ContainsFunc(m.partitions, func(p *partition) bool { return !p.atEnd })
}

// expectsStep reports whether a waiting record is not late, so that drifting
// could overtake it.
func (m *merger) expectsStep() bool {
	return slices.ContainsFunc(m.partitions, func(p *partition) bool {
		return slices.ContainsFunc(p.queue, func(r record) bool { return !r.time.Before(m.clock.now) })
	})
}

// inBacklog reports whether records that predate the database are still to be merged.
func (m *merger) inBacklog() bool {
	return slices.ContainsFunc(m.partitions, func(p *partition) bool { return p.position().Next < p.Live })
}

// nothingLive reports whether only such records have been merged. Their last
// windows close as the clock drifts, and must page nobody either.
func (m *merger) nothingLive() bool {
	return !slices.ContainsFunc(m.partitions, func(p *partition) bool { return p.position().Next > p.Live })
}
