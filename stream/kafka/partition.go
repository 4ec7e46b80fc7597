package kafka

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/trackerd/trackerd/stream"
)

const unknownGoal = math.MaxInt64

// A record is an article as Kafka had it.
type record struct {
	stream.Article
	stamp time.Time // Kafka's own
	old   bool      // it was there when the desk first looked
}

// A partition is a position, and what the current round has read up to it.
type partition struct {
	stream.Offset
	stored  stream.Offset // as last delivered
	decoder *decoder
	records []record
	rejects []stream.Reject

	end     int64 // of the committed records, when last seen
	goal    int64 // the end that this pass first saw
	doubted bool  // it was out of sight, so Last is to be checked before more is read
}

func newPartition(o stream.Offset, fields stream.Fields) (*partition, error) {
	decoder, err := newDecoder(fields, stream.DateClues{DayFirst: o.DayFirst, MonthFirst: o.MonthFirst})
	p := &partition{Offset: o, decoder: decoder, end: o.Next, goal: unknownGoal}
	p.doubt()
	return p, err
}

func (p *partition) doubt() { p.doubted = p.Last != stream.Mark{} }

// wanted returns the offset to ask the broker for.
func (p *partition) wanted() int64 {
	if p.doubted {
		return p.Last.Offset
	}
	return p.Next
}

func (p *partition) String() string { return fmt.Sprintf("%s/%d", p.Topic, p.Partition) }

func (p *partition) compare(topic string, number int) int {
	return cmp.Or(cmp.Compare(p.Topic, topic), cmp.Compare(p.Partition, number))
}

// partitions are in order of topic and number.
type partitions []*partition

func (ps *partitions) add(found ...*partition) {
	*ps = append(*ps, found...)
	slices.SortFunc(*ps, func(a, b *partition) int { return a.compare(b.Topic, b.Partition) })
}

// find returns a partition, or nil.
func (ps partitions) find(topic string, number int) *partition {
	i, ok := slices.BinarySearchFunc(ps, number, func(p *partition, number int) int { return p.compare(topic, number) })
	if !ok {
		return nil
	}
	return ps[i]
}

func (ps partitions) reachedGoals() bool {
	return !slices.ContainsFunc(ps, func(p *partition) bool { return p.Next < p.goal })
}

// hadBacklog reports whether any had records when the desk first looked.
func (ps partitions) hadBacklog() bool {
	return slices.ContainsFunc(ps, func(p *partition) bool { return p.Live > 0 })
}

// onlyBacklog reports whether no other records have been read.
func (ps partitions) onlyBacklog() bool {
	return !slices.ContainsFunc(ps, func(p *partition) bool { return p.Next > p.Live })
}
