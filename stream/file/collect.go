package file

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/trackerd/trackerd/stream"
)

// A collector takes an input's decoded records in their order. A record with a
// date such as 03/04/2026 waits, as do those after it, until another date
// settles the order of day and month.
type collector struct {
	*input
	format   format
	waiting  []record
	articles []*stream.Article // unless Options.Take has them
	faults   []Fault

	taken  int // articles so far
	failed int // bad records so far, with those that wait

	// The first line with a date of each kind, or zero.
	dayFirstLine, monthFirstLine, ambiguousLine int
}

func (c *collector) tooManyFaults() bool { return c.failed > maxFaults }

// dateOrder returns the order that the dates so far agree on, if any.
func (c *collector) dateOrder() stream.DateOrder {
	return stream.DateClues{DayFirst: c.dayFirstLine > 0, MonthFirst: c.monthFirstLine > 0}.Order()
}

// addBlock waits until a block is decoded. Afterwards its memory may be reused.
func (c *collector) addBlock(b *block) error {
	b.decoding.Wait()
	for _, r := range b.records {
		if errors.Is(r.err, errNotRecord) {
			continue
		}
		if r.clues.DayFirst {
			c.dayFirstLine = cmp.Or(c.dayFirstLine, r.line)
		}
		if r.clues.MonthFirst {
			c.monthFirstLine = cmp.Or(c.monthFirstLine, r.line)
		}
		if r.needsDateOrder() {
			c.ambiguousLine = cmp.Or(c.ambiguousLine, r.line)
			r.data = bytes.Clone(r.data)
		} else if r.err != nil {
			c.failed++
		}
		c.waiting = append(c.waiting, r)
	}
	if c.ambiguousLine > 0 && c.dateOrder() == "" {
		return nil
	}
	return c.takeWaiting()
}

func (r *record) needsDateOrder() bool {
	return r.err == nil && r.clues.Ambiguous || errors.Is(r.err, stream.ErrAmbiguousDate)
}

func (c *collector) takeWaiting() error {
	ordered := c.decoder.WithDateOrder(c.dateOrder())
	for _, r := range c.waiting {
		if r.needsDateOrder() {
			r.decode(c.format, ordered)
		}
		switch {
		case errors.Is(r.err, stream.ErrAmbiguousDate):
			return Fault{c.name, r.line, fmt.Errorf("%w, and no other date in the file settles it", r.err)}
		case r.err != nil:
			c.faults = append(c.faults, Fault{c.name, r.line, r.err})
			continue
		case c.options.Take == nil:
			c.articles = append(c.articles, r.article)
		default:
			if err := c.options.Take(c.name, r.article); err != nil {
				return takeError{err}
			}
		}
		c.taken++
	}
	c.waiting = c.waiting[:0]
	return nil
}

// finish takes the records that still wait, and returns all that the input held.
func (c *collector) finish() (Contents, error) {
	if c.ambiguousLine > 0 && c.dayFirstLine > 0 && c.monthFirstLine > 0 {
		return Contents{}, Fault{c.name, c.ambiguousLine, fmt.Errorf("%w: line %d starts with its day, and line %d with its month",
			stream.ErrAmbiguousDate, c.dayFirstLine, c.monthFirstLine)}
	}
	if err := c.takeWaiting(); err != nil {
		return Contents{}, err
	}
	if c.tooManyFaults() {
		first := c.faults[0]
		first.Err = fmt.Errorf("the first of over %d bad records: %w", maxFaults, first.Err)
		return Contents{}, first
	}
	if c.taken == 0 && len(c.faults) > 0 {
		return Contents{}, c.faults[0]
	}
	articles := make([]stream.Article, len(c.articles))
	for i, a := range c.articles {
		articles[i] = *a
	}
	return Contents{Articles: articles, Faults: c.faults}, nil
}
