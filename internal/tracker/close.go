package tracker

import (
	"time"

	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/window"
)

// close takes the desk through the window with the given end, which is after
// its last, and journals it. It also returns how many articles came too late.
func (d *desk) close(end time.Time, catchUp bool) (c store.Closed, late int, err error) {
	var due []*window.Item
	for len(d.waiting) > 0 && !d.waiting[0].FirstWindow.After(end) {
		due = append(due, d.waiting[0])
		d.waiting[0] = nil // so that the item can be collected once it has left the window
		d.waiting = d.waiting[1:]
	}
	d.end = end
	c.Slice = d.window.Close(end, due)
	c.Outcome = d.lineage.Step(c.Slice)
	c.Events = make([]store.Entry, len(c.Outcome.Events))
	for i := range c.Events {
		c.Events[i], err = store.NewEntry(&c.Outcome.Events[i], catchUp)
		if err != nil {
			return c, 0, err
		}
	}
	if d.journal != nil {
		d.journal.Close(c)
	}
	return c, len(due) - len(c.Slice.Arrived), nil
}
