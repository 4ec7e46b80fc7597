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
	newest   time.Time      // the latest publication time that a window has admitted
	accepted uint64         // the last article's number
	resumed  uint64         // the last number that was stored when it began
	waiting  []*window.Item // for the windows about to close, by first window; its driver fills it
}

func newDesk(s lineage.Settings, m store.Memory, journal *store.Journal) *desk {
	d := &desk{
		name: s.Desk, Settings: s.Window, journal: journal,
		end: m.State.End, accepted: m.Accepted, resumed: m.Accepted,
	}
	if len(m.Window.Held) > 0 {
		d.newest = m.Window.Held[len(m.Window.Held)-1].Published
	}
	d.window = window.New(s.Window, m.Window)
	d.lineage = lineage.New(s, m.Lineage, m.Window.Held)
	return d
}

// firstWindow returns the first end that may hold an article: the one that it
// names, or else the first after it became available.
func firstWindow(s window.Settings, a *stream.Article) time.Time {
	if a.FirstWindow.IsZero() {
		return s.EndAfter(a.Available())
	}
	return s.EndAfter(times.Later(a.Published, a.FirstWindow.Add(-1)))
}

// lastEnd returns the last window end at or before t.
func lastEnd(s window.Settings, t time.Time) time.Time { return s.EndAfter(t).Add(-s.Hop) }

// place fixes the first window of an article that has a date.
func (d *desk) place(a *stream.Article) {
	a.Desk, a.Windows = d.name, nil
	a.Published, a.Seen = a.Published.UTC(), a.Seen.UTC()
	a.FirstWindow = firstWindow(d.Settings, a)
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
// or before clock. Of a run in which nothing can happen, that is the last.
func (d *desk) next(clock time.Time) (end time.Time, ok bool) {
	queue := d.waiting
	if d.end.IsZero() {
		if len(queue) == 0 {
			return end, false
		}
		return queue[0].FirstWindow, !queue[0].FirstWindow.After(clock)
	}
	end = d.end.Add(d.Hop)
	if end.After(clock) {
		return end, false
	}
	if d.emptyAt(end) && d.lineage.Idle() {
		if len(queue) > 0 && !queue[0].FirstWindow.After(clock) {
			clock = queue[0].FirstWindow.Add(-1)
		}
		end = times.Later(end, lastEnd(d.Settings, clock))
	}
	return end, true
}

// emptyAt reports whether every admitted article is too old for a window.
func (d *desk) emptyAt(end time.Time) bool { return d.newest.Before(end.Add(-d.Length)) }
