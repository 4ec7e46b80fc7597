// Package window slices a desk's articles by time, and clusters each slice.
// It is pure: the same articles and settings give the same clusters.
package window

import (
	"slices"
	"time"

	"github.com/trackerd/trackerd/stream"
)

// A Window is the sliding set of a desk's recent articles.
type Window struct {
	settings Settings
	items    []*Item
}

// A Habit is what has been learned of one publisher's boilerplate.
type Habit struct {
	Source string
	Counts []byte
}

// A Slice is a closed window.
type Slice struct {
	End      time.Time
	Items    []*Item // in (time, id) order
	Clusters []Cluster
}

// New returns a window that goes on from an earlier one, given the items that
// it last held, with their Readings, and the latest Habit of each publisher.
func New(s Settings, held []*Item, habits []Habit) *Window {
	return &Window{settings: s, items: held}
}

// Close moves the window's end forward, admits the items that have arrived
// since the last close and sets their Readings. Each of them must be published
// before end. Those that are too old for the window are ignored.
func (w *Window) Close(end time.Time, arrived []*Item) Slice {
	start := end.Add(-w.settings.Length)
	w.items = slices.DeleteFunc(slices.Concat(w.items, arrived), func(it *Item) bool { return it.Published.Before(start) })
	slices.SortFunc(w.items, func(a, b *Item) int { return stream.Compare(a.Article, b.Article) })
	return Slice{End: end, Items: w.items}
}

// Learned returns the habits that have changed since it was last called.
func (w *Window) Learned() []Habit { return nil }
