// Package tracker is the one loop: articles → window → lineage → commit. A
// Tracker drives it from live sources, and Replay drives it from files.
package tracker

import (
	"time"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// A desk takes one desk's articles through its windows. It has no clock: its
// driver says which windows to close, and when to commit its journal.
type desk struct {
	name string
	window.Settings
	window  *window.Window
	lineage *lineage.Lineage
	journal *store.Journal // nil when nothing is stored

	end      time.Time      // of the last closed window, or zero
	accepted uint64         // the last article's number
	resumed  uint64         // the last number that was stored when it began
	waiting  []*window.Item // for the windows about to close, by first window; its driver fills it
}

func newDesk(s lineage.Settings, m store.Memory, journal *store.Journal) *desk {
	d := &desk{
		name: s.Desk, Settings: s.Window, journal: journal,
		end: m.State.End, accepted: m.Accepted, resumed: m.Accepted,
	}
	d.window = window.New(s.Window, m.Window)
	d.lineage = lineage.New(s, m.Lineage, m.Window.Held)
	return d
}

// place fixes the first window of an article that has a date.
func (d *desk) place(a *stream.Article) {
	a.Desk, a.Windows = d.name, nil
	a.Published = a.Published.UTC()
	a.Seen = a.Seen.UTC()
	a.FirstWindow = d.FirstWindow(a)
	if !d.end.IsZero() {
		a.FirstWindow = times.Later(a.FirstWindow, d.end.Add(d.Hop))
	}
}

// accept places, numbers and journals an article with a date and a new id.
func (d *desk) accept(item *window.Item) *window.Item {
	d.place(item.Article)
	d.accepted++
	item.Number = d.accepted
	if d.journal != nil && item.Number > d.resumed {
		d.journal.Accept(item)
	}
	return item
}

// tooLate reports whether a placed article is older than its first window.
func (d *desk) tooLate(a *stream.Article) bool {
	return a.Published.Before(a.FirstWindow.Add(-d.Length))
}

// next returns the window to close on the articles' own time, if one ends at
// or before clock.
func (d *desk) next(clock time.Time) (end time.Time, ok bool) {
	var due time.Time
	if len(d.waiting) > 0 {
		due = d.waiting[0].FirstWindow
	}
	return d.lineage.NextEnd(due, clock)
}
