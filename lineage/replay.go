package lineage

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// Replay takes articles through a new window and lineage on their own times,
// and yields each window's Outcome. Its events are those that trackerd replay
// prints for one desk.
//
// The articles may be in any order, and are not changed. Of several with one id
// it takes the first to arrive, and it leaves out those that have no date. An
// empty Desk is DefaultDesk, and a zero Window is window.Defaults. It picks the
// windows itself, so it ignores the Windows of an export.
func Replay(s Settings, articles []stream.Article) iter.Seq[Outcome] {
	s.Desk = cmp.Or(s.Desk, DefaultDesk)
	s.Window = cmp.Or(s.Window, window.Defaults())
	return func(yield func(Outcome) bool) {
		w := window.New(s.Window, window.Memory{})
		l := New(s, Memory{}, nil)
		waiting := inOrderOfArrival(s.Window, articles)
		for len(waiting) > 0 {
			due := waiting[0].FirstWindow
			end, _ := l.NextEnd(due, due)
			var arrived []*window.Item
			for len(waiting) > 0 && !waiting[0].FirstWindow.After(end) {
				arrived = append(arrived, &window.Item{Article: waiting[0]})
				waiting = waiting[1:]
			}
			if !yield(l.Step(w.Close(end, arrived))) {
				return
			}
		}
	}
}

// inOrderOfArrival returns copies of the articles that Replay takes, each with its FirstWindow.
func inOrderOfArrival(s window.Settings, articles []stream.Article) []*stream.Article {
	var dated []*stream.Article
	for _, a := range articles {
		a.Published = cmp.Or(a.Published, a.Seen).UTC()
		a.Seen = a.Seen.UTC()
		if !a.Published.IsZero() {
			a.FirstWindow = s.FirstWindow(&a)
			dated = append(dated, &a)
		}
	}
	slices.SortFunc(dated, window.CompareArrivals)
	var first []*stream.Article
	known := map[string]bool{}
	for _, a := range dated {
		if !known[a.ID] {
			known[a.ID] = true
			first = append(first, a)
		}
	}
	return first
}

// NextEnd returns the next window to close, and whether it ends by clock. Due
// is the first window of the next article to arrive, or zero if none is known.
// Of a run of windows in which nothing can happen, it returns only the last.
func (l *Lineage) NextEnd(due, clock time.Time) (end time.Time, ok bool) {
	isDue := !due.IsZero() && !due.After(clock)
	if l.state.End.IsZero() {
		return due, isDue
	}
	w := l.settings.Window
	end = l.state.End.Add(w.Hop)
	if end.After(clock) {
		return end, false
	}
	if len(l.live) > 0 || len(l.unended) > 0 || l.languages.anySince(end.Add(-w.Length)) {
		return end, true
	}
	if isDue {
		clock = due.Add(-1)
	}
	return times.Later(end, w.LastEnd(clock)), true
}
