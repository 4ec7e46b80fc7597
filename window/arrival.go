package window

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/trackerd/trackerd/stream"
)

// CompareArrivals orders articles whose FirstWindow is set as a desk takes them
// in. No tie is left to the order of the input.
func CompareArrivals(a, b *stream.Article) int {
	if c := a.FirstWindow.Compare(b.FirstWindow); c != 0 {
		return c
	}
	if c := cmp.Or(a.Available().Compare(b.Available()), stream.Compare(a, b)); c != 0 {
		return c
	}
	return strings.Compare(fmt.Sprint(*a), fmt.Sprint(*b))
}

// admit checks the arguments of Close, and numbers the items that have no Number.
func (w *Window) admit(end time.Time, arrived []*Item) {
	if !end.After(w.end) {
		panic(fmt.Sprintf("window: Close at %v, which is not after the last end, %v", end, w.end))
	}
	for _, it := range arrived {
		if !it.Published.Before(end) {
			panic(fmt.Sprintf("window: Close at %v was given article %q of %v, which belongs in a later window", end, it.ID, it.Published))
		}
		w.lastNumber = max(w.lastNumber, it.Number)
	}
	for _, it := range arrived {
		if it.Number == 0 {
			w.lastNumber++
			it.Number = w.lastNumber
		}
	}
	w.end = end
}

// Stale reports whether the slice's window has closed again. The window reuses
// a slice's lists, so nothing in a stale one may be read.
func (s Slice) Stale() bool { return s.window != nil && !s.window.end.Equal(s.End) }

// stories returns the window's stories, which change with each Close.
func (s Slice) stories() *stories {
	if s.Stale() {
		panic("window: a Slice was used after the next Close")
	}
	return s.window.stories
}
