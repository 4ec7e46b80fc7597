package tracker

import (
	"time"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/store"
)

// A round closes several windows at once. They are cut in order and followed in
// order, but clustered side by side, which is most of the work. Nothing may be
// committed between a cut and the finish.
type round struct {
	windows  []closing
	articles int
}

type closing struct {
	desk *desk
	store.Closed
}

// cut closes a desk's window with the given end, which is after its last. It
// reports whether the round must finish before another.
func (r *round) cut(d *desk, end time.Time) (full bool) {
	// These keep a round's memory, and what a kill undoes, small.
	const maxWindows, maxArticles = 24, 100_000

	c, queue := closing{desk: d}, d.waiting
	for len(queue) > 0 && !queue[0].FirstWindow.After(end) {
		c.Admitted = append(c.Admitted, queue[0])
		d.newest = later(d.newest, queue[0].Published)
		queue[0], queue = nil, queue[1:]
	}
	d.waiting, d.end = queue, end
	c.Slice = d.window.Close(end, c.Admitted)
	if d.journal != nil {
		c.Learned = d.window.Learned()
	}
	r.windows, r.articles = append(r.windows, c), r.articles+len(c.Slice.Items)
	return len(r.windows) >= maxWindows || r.articles >= maxArticles || d.emptyAt(end.Add(d.Hop))
}

// finish takes the windows through their lineages and into their journals, and
// empties the round.
func (r *round) finish(catchUp bool) (closed []closing, err error) {
	closed, *r = r.windows, round{}
	clustered := make(chan struct{})
	defer func() { <-clustered }()
	go func() {
		defer close(clustered)
		parallel.Each(len(closed), 1, func(i int) { closed[i].Slice.Clusters() })
	}()
	for i := range closed {
		c, d := &closed[i].Closed, closed[i].desk
		topics, events := d.lineage.Step(c.Slice)
		c.Topics, c.Events = topics, make([]store.Entry, len(events))
		for i := range events {
			if c.Events[i], err = store.NewEntry(&events[i], catchUp); err != nil {
				return nil, err
			}
		}
		if d.journal != nil {
			c.Checkpoint = d.lineage.Checkpoint()
			d.journal.Close(*c)
		}
	}
	return closed, nil
}
