package tracker

import (
	"cmp"
	"slices"
	"time"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

// A plannedDesk is a desk whose whole input is known.
type plannedDesk struct {
	*desk
	input  *deskInput
	stages []stage // not yet passed
	stored int     // windows that an earlier run committed

	queue *queue // the input that is not yet accepted
}

// A stage is a stretch of a replay. An export names its windows, and every one
// from From to To is closed. With no From, the desk picks them as far as To.
type stage = stream.Span

func planDesk(in *deskInput, o ReplayOptions) (d *plannedDesk, err error) {
	var memory store.Memory
	var journal *store.Journal
	if o.Store != nil {
		memory, journal, err = o.Store.Resume(in.settings)
		if err != nil {
			return nil, err
		}
	}
	d = &plannedDesk{desk: newDesk(in.settings, memory, journal), input: in}
	d.plan(o.Until)
	return d, nil
}

// plan sets the stages. Where an export gives runs of windows, the desk picks
// others only around them, for the articles that the export did not place.
func (d *plannedDesk) plan(until time.Time) {
	runs, first, last := d.input.runs, d.input.unplaced.From, d.input.unplaced.To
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
	if len(d.waiting) == 0 && d.queue.first() != nil {
		d.acceptNext() // so that the desk sees where a gap ends
	}
	for ; len(d.stages) > 0; d.stages = d.stages[1:] {
		s := d.stages[0]
		if s.From.IsZero() {
			end, ok = d.next(s.To)
		} else {
			end = times.Later(s.From, d.end.Add(d.Hop))
			ok = !end.After(s.To)
		}
		if ok {
			return end, true
		}
	}
	return end, false
}

func (d *plannedDesk) acceptUpTo(end time.Time) {
	for d.queue.first() != nil && !d.queue.first().FirstWindow.After(end) {
		d.acceptNext()
	}
}

func (d *plannedDesk) acceptNext() {
	d.waiting = append(d.waiting, d.accept(d.queue.take()))
}
