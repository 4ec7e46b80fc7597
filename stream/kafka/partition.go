package kafka

import (
	"fmt"
	"slices"
	"time"

	"github.com/trackerd/trackerd/stream"
)

const (
	// horizon is how many records of a partition are looked at to place its
	// head. A merge waits for that many, or for the partition's end, so the
	// size of a fetch changes nothing.
	horizon = 64

	// witnesses is how many records it takes to move time far. Fewer than that
	// in a row may be misdated without harm.
	witnesses = 3

	// fetchBytes is the size of one fetch from a partition, and of the queue
	// at which fetching pauses.
	fetchBytes = 1 << 20

	// recordOverhead is what a queued record takes besides its text.
	recordOverhead = 400
)

// A record is an article, or a reject.
type record struct {
	offset  int64
	size    int
	round   int       // of the fetch that brought it
	stamp   time.Time // Kafka's own
	time    time.Time // the article's; zero if it has none, or lies in the future
	article stream.Article
	reject  *stream.Reject
	mark    stream.Mark // zero for a note of lost records
	clues   stream.DateClues
}

// A partition is a queue of the records that are fetched and not yet merged.
type partition struct {
	stream.Offset
	stored  stream.Offset // as last delivered
	decoder *decoder

	queue   []record
	bytes   int   // in the queue
	fetched int64 // the next offset to fetch
	end     int64 // of the committed records, when last seen
	atEnd   bool  // whether this round's fetch succeeded, and reached the end

	last    stream.Mark // of the last record fetched
	doubted bool        // it was out of sight, so last is to be checked before more is read
}

func newPartition(o stream.Offset, fields stream.Fields) (*partition, error) {
	decoder, err := newDecoder(fields, stream.DateClues{DayFirst: o.DayFirst, MonthFirst: o.MonthFirst})
	p := &partition{Offset: o, decoder: decoder, fetched: o.Next, end: o.Next, last: o.Last}
	p.doubt()
	return p, err
}

func (p *partition) doubt() { p.doubted = p.last != stream.Mark{} }

// wanted returns the offset to ask the broker for.
func (p *partition) wanted() int64 {
	if p.doubted {
		return p.last.Offset
	}
	return p.fetched
}

func (p *partition) String() string { return fmt.Sprintf("%s/%d", p.Topic, p.Partition) }

// short reports whether the queue is too short to place its head, unless the
// partition has no more.
func (p *partition) short() bool { return len(p.queue) < horizon }

func (p *partition) hungry() bool { return p.short() || p.bytes < fetchBytes }

func (p *partition) push(r record) {
	p.queue = append(p.queue, r)
	p.bytes, p.last = p.bytes+r.size, r.mark
}

func (p *partition) pop() record {
	r := p.queue[0]
	p.queue[0] = record{}
	p.queue = p.queue[1:]
	p.bytes -= r.size
	p.Last, p.Dated = r.mark, p.Dated || !r.time.IsZero()
	p.DayFirst, p.MonthFirst = p.DayFirst || r.clues.DayFirst, p.MonthFirst || r.clues.MonthFirst
	return r
}

// position returns where a restart would resume.
func (p *partition) position() stream.Offset {
	o := p.Offset
	o.Next = p.fetched
	if len(p.queue) > 0 {
		o.Next = p.queue[0].offset
	}
	return o
}

// times appends the times of the first few articles that have one. In a
// partition that has never had a date, Kafka's timestamps stand in.
func (p *partition) times(times []time.Time) []time.Time {
	const few = 2*witnesses - 1
	ahead := p.queue[:min(len(p.queue), horizon)]
	dated := p.Dated || slices.ContainsFunc(ahead, func(r record) bool { return !r.time.IsZero() })
	limit := len(times) + few
	for i := 0; i < len(ahead) && len(times) < limit; i++ {
		switch r := &ahead[i]; {
		case !dated && r.reject == nil:
			times = append(times, r.stamp)
		case !r.time.IsZero():
			times = append(times, r.time)
		}
	}
	return times
}

// due returns the time at which the head is merged, or zero for at once. That
// is its own time, unless most of the records just behind it are earlier:
// then it is misdated, and goes with the earliest of them.
func (p *partition) due() time.Time {
	if head := &p.queue[0]; head.reject != nil || head.time.IsZero() && p.Dated {
		return time.Time{}
	}
	times := p.times(make([]time.Time, 0, 2*witnesses))
	own := times[0]
	slices.SortFunc(times, time.Time.Compare)
	if median := times[(len(times)-1)/2]; own.After(median) {
		return times[0]
	}
	return own
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
