package tracker

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

// A plannedDesk is a desk whose whole input is known.
type plannedDesk struct {
	*desk
	input  []*stream.Article // not yet accepted, in order
	stages []stage           // not yet passed
	stored int               // windows that an earlier run committed
}

// A stage is a stretch of a replay. An export names its windows, and every one
// from From to To is closed. With no From, the desk picks them as far as To.
type stage = stream.Span

func planDesks(articles []stream.Article, o ReplayOptions) (desks []*plannedDesk, err error) {
	inputs := map[string][]*stream.Article{}
	for i := range articles {
		a := &articles[i]
		a.Desk, a.Published = cmp.Or(a.Desk, DefaultDesk), cmp.Or(a.Published, a.Seen)
		if a.Published.IsZero() {
			return nil, fmt.Errorf("article %q (%.60q) has no date, and a replay runs on dates; "+
				"give it a published or seen time, or use trackerd cluster, which needs none", a.ID, cmp.Or(a.Title, a.Body))
		}
		inputs[a.Desk] = append(inputs[a.Desk], a)
	}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		d, err := planDesk(o.Settings(name), inputs[name], o)
		if err != nil {
			return nil, err
		}
		desks = append(desks, d)
	}
	if o.Store != nil {
		err = o.Store.View(func(tx *store.Tx) error { return skipStored(tx, desks, o) })
	}
	return desks, err
}

func planDesk(s lineage.Settings, input []*stream.Article, o ReplayOptions) (d *plannedDesk, err error) {
	var memory store.Memory
	var journal *store.Journal
	if o.Store != nil {
		if memory, journal, err = o.Store.Resume(s); err != nil {
			return nil, err
		}
	}
	d = &plannedDesk{desk: newDesk(s, memory, journal)}

	var runs []stream.Span
	unplaced := map[*stream.Article]bool{}
	for _, a := range input {
		runs = append(runs, a.Windows...)
	}
	for _, a := range input {
		if len(runs) > 0 && a.FirstWindow.IsZero() {
			unplaced[a] = true
		}
		a.FirstWindow = firstWindow(s.Window, a)
	}
	d.input = firstVersions(input)
	d.plan(runs, unplaced, o.Until)
	return d, nil
}

// firstVersions sorts articles into their order of arrival, and keeps the
// first of each id. No tie is left to the order of the input.
func firstVersions(input []*stream.Article) []*stream.Article {
	slices.SortFunc(input, func(a, b *stream.Article) int {
		if c := cmp.Or(a.FirstWindow.Compare(b.FirstWindow), a.Available().Compare(b.Available()), stream.Compare(a, b)); c != 0 {
			return c
		}
		return strings.Compare(fmt.Sprint(*a), fmt.Sprint(*b))
	})
	ids := make(map[string]bool, len(input))
	return slices.DeleteFunc(input, func(a *stream.Article) bool {
		repeat := ids[a.ID]
		ids[a.ID] = true
		return repeat
	})
}

// plan sets the stages. Where an export gives runs of windows, the desk picks
// others only around them, for the articles that the export did not place.
func (d *plannedDesk) plan(runs []stream.Span, unplaced map[*stream.Article]bool, until time.Time) {
	var first, last time.Time
	for _, a := range d.input {
		if len(runs) == 0 || unplaced[a] {
			first, last = cmp.Or(first, a.FirstWindow), a.FirstWindow
		}
	}
	slices.SortFunc(runs, func(a, b stream.Span) int { return a.From.Compare(b.From) })
	if len(runs) > 0 && !first.IsZero() && first.Before(runs[0].From) {
		d.stages = append(d.stages, stage{To: runs[0].From.Add(-1)})
	}
	for _, run := range runs {
		// The hop may be other than the export's.
		d.stages = append(d.stages, stage{From: d.EndAfter(run.From.Add(-1)), To: d.EndAfter(run.To.Add(-1))})
	}
	if i := slices.IndexFunc(d.stages, func(s stage) bool { return s.To.After(until) }); i >= 0 && !until.IsZero() {
		d.stages = append(d.stages[:i], stage{From: d.stages[i].From, To: until})
	} else {
		d.stages = append(d.stages, stage{To: cmp.Or(until, last)})
	}
}

// nextEnd returns the next window to close, if there is one.
func (d *plannedDesk) nextEnd() (end time.Time, ok bool) {
	if len(d.waiting) == 0 {
		d.acceptNext(min(1, len(d.input))) // so that the desk sees where a gap ends
	}
	for ; len(d.stages) > 0; d.stages = d.stages[1:] {
		s := d.stages[0]
		if s.From.IsZero() {
			end, ok = d.next(s.To)
		} else {
			end = later(s.From, d.end.Add(d.Hop))
			ok = !end.After(s.To)
		}
		if ok {
			return end, true
		}
	}
	return end, false
}

func (d *plannedDesk) acceptUpTo(end time.Time) {
	for len(d.input) > 0 && !d.input[0].FirstWindow.After(end) {
		d.acceptNext(1)
	}
}

func (d *plannedDesk) acceptNext(n int) {
	for _, a := range d.input[:n] {
		d.waiting = append(d.waiting, d.accept(a))
	}
	d.input = d.input[n:]
}
