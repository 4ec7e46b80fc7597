package file

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/trackerd/trackerd/stream"
)

// A gatherer puts an input's yields together in their order. One with doubts
// waits, as do those after it, until some date settles the order of day and month.
type gatherer struct {
	*input
	format  format
	waiting []*yield
	parts   [][]stream.Article // unless Options.Take has them
	all     Contents

	articles, faults     int // so far
	dayFirst, monthFirst int // the first line whose date reads only that way
	firstDoubt           int // likewise, either way
}

// add notes that a waiting yield is decoded, and takes those that are ready.
func (g *gatherer) add(y *yield) error {
	y.done = true
	g.faults += len(y.Faults)
	g.dayFirst, g.monthFirst = firstOf(g.dayFirst, y.dayFirst), firstOf(g.monthFirst, y.monthFirst)
	for len(g.waiting) > 0 && g.waiting[0].done && (len(g.waiting[0].doubts) == 0 || g.order() != "") {
		if err := g.takeNext(); err != nil {
			return err
		}
	}
	return nil
}

// firstOf returns the earlier of two lines, of which zero is none.
func firstOf(a, b int) int { return cmp.Or(min(a, b), a, b) }

func (g *gatherer) order() stream.DateOrder {
	return cmp.Or(g.options.Fields.DateOrder, stream.DateClues{DayFirst: g.dayFirst > 0, MonthFirst: g.monthFirst > 0}.Order())
}

func (g *gatherer) takeNext() error {
	y := g.waiting[0]
	g.waiting[0], g.waiting = nil, g.waiting[1:]
	if len(y.doubts) > 0 {
		g.firstDoubt = cmp.Or(g.firstDoubt, y.doubts[0].line)
		if err := cmp.Or(g.contradiction(), g.settle(y)); err != nil {
			return err
		}
	}
	g.articles += len(y.Articles)
	g.all.Faults = append(g.all.Faults, y.Faults...)
	err := y.HandOver(g.name, g.options.Take)
	if y.Articles != nil {
		g.parts = append(g.parts, y.Articles)
	}
	return err
}

// settle decodes a yield's doubts again, in the order that the file has shown.
func (g *gatherer) settle(y *yield) error {
	fields := g.options.Fields
	fields.DateOrder = g.order()
	decoder, _ := stream.NewDecoder(fields) // they are known to be valid
	for _, d := range y.doubts {
		a, err := g.format.decode(decoder, d.data)
		if errors.Is(err, stream.ErrAmbiguousDate) {
			return Fault{g.name, d.line, fmt.Errorf("%w, and no other date in the file settles it", err)}
		}
		if err != nil {
			y.Faults = append(y.Faults, Fault{g.name, d.line, err})
		}
		y.Articles[d.place] = a
	}
	y.Articles = slices.DeleteFunc(y.Articles, func(a stream.Article) bool { return a.ID == "" })
	slices.SortFunc(y.Faults, func(a, b Fault) int { return a.Line - b.Line })
	return nil
}

// contradiction is the fault of a date that reads either way, in a file that has both orders.
func (g *gatherer) contradiction() error {
	if g.firstDoubt == 0 || g.dayFirst == 0 || g.monthFirst == 0 {
		return nil
	}
	return Fault{g.name, g.firstDoubt, fmt.Errorf("%w: line %d starts with its day, and line %d with its month",
		stream.ErrAmbiguousDate, g.dayFirst, g.monthFirst)}
}

// finish takes the yields that still wait, and returns all that the input held.
func (g *gatherer) finish() (Contents, error) {
	for len(g.waiting) > 0 {
		if err := g.takeNext(); err != nil {
			return Contents{}, err
		}
	}
	if g.faults > maxFaults {
		first := g.all.Faults[0]
		first.Err = fmt.Errorf("the first of over %d bad records: %w", maxFaults, first.Err)
		return Contents{}, first
	}
	if err := g.contradiction(); err != nil {
		return Contents{}, err
	}
	if g.articles == 0 && len(g.all.Faults) > 0 {
		return Contents{}, g.all.Faults[0]
	}
	g.all.Articles = slices.Concat(g.parts...)
	return g.all, nil
}
