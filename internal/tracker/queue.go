package tracker

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/trackerd/trackerd/window"
)

// Another core reads a replay's articles while this one clusters those before
// them. It stays at most so many parts ahead, of so many articles each.
const partsAhead, partSize = 8, 128

// A queue is a desk's articles, in order of arrival.
type queue struct {
	parts <-chan part
	part  // the one at hand; its error says why the articles ended early
	stop  func()
}

type part struct {
	items []*window.Item
	err   error
}

// first returns the next item, or nil at the end.
func (q *queue) first() *window.Item {
	for len(q.items) == 0 {
		next, ok := <-q.parts
		if !ok {
			return nil
		}
		q.part = next
	}
	return q.items[0]
}

// take removes the item that first has returned.
func (q *queue) take() *window.Item {
	it := q.items[0]
	q.items = q.items[1:]
	return it
}

// readAhead begins to read the input, after the articles that stored windows have taken.
func (d *plannedDesk) readAhead() *queue {
	ctx, cancel := context.WithCancel(context.Background())
	parts := make(chan part, partsAhead)
	go d.sendParts(ctx, parts, d.end, d.stages[len(d.stages)-1].To)
	stop := func() {
		cancel()
		for range parts { // until the sender has ended
		}
	}
	return &queue{parts: parts, stop: stop}
}

// sendParts sends the articles whose first windows are after one end. It reads
// those that some window up to another will hold.
func (d *plannedDesk) sendParts(ctx context.Context, parts chan<- part, after, until time.Time) {
	defer close(parts)
	unused := func(it *window.Item) bool { return it.FirstWindow.After(until) || d.tooLate(it.Article) }
	var p part
	send := func() {
		d.window.ReadAhead(slices.DeleteFunc(slices.Clone(p.items), unused))
		parts <- p
		p = part{}
	}
	for a, err := range d.input.articles.All() {
		p.err = cmp.Or(err, ctx.Err())
		if p.err != nil {
			break
		}
		if after.IsZero() || a.FirstWindow.After(after) {
			p.items = append(p.items, &window.Item{Article: a})
		}
		if len(p.items) == partSize {
			send()
		}
	}
	send()
}
