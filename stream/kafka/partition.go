package kafka

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/trackerd/trackerd/stream"
)

const unknownEnd = math.MaxInt64

// A record is an article as Kafka had it.
type record struct {
	stream.Article
	timestamp time.Time // Kafka's own
	backlog   bool      // it was there when the desk first looked
}

// A partition is a position, and what the current round has read up to it.
type partition struct {
	position
	stored  position // as last delivered
	decoder *stream.Decoder
	records []record
	rejects []stream.Reject

	end        int64 // of the committed records, when last seen
	passEnd    int64 // the end that this pass first saw
	needsCheck bool  // Last is to be checked before more is read, as after a restart or a failure
}

func newPartition(at position, decoder *stream.Decoder) *partition {
	p := &partition{position: at, decoder: decoder.Clone(), end: at.Next, passEnd: unknownEnd}
	p.requireCheck()
	return p
}

// requireCheck has the last record read again, to see whether the topic was made anew.
func (p *partition) requireCheck() { p.needsCheck = p.Last != recordID{} }

// fetchOffset returns the offset to ask the broker for.
func (p *partition) fetchOffset() int64 {
	if p.needsCheck {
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

func (ps partitions) reachedPassEnds() bool {
	return !slices.ContainsFunc(ps, func(p *partition) bool { return p.Next < p.passEnd })
}

// hadBacklog reports whether any had records when the desk first looked.
func (ps partitions) hadBacklog() bool {
	return slices.ContainsFunc(ps, func(p *partition) bool { return p.BacklogEnd > 0 })
}

// onlyBacklog reports whether no other records have been read.
func (ps partitions) onlyBacklog() bool {
	return !slices.ContainsFunc(ps, func(p *partition) bool { return p.Next > p.BacklogEnd })
}
