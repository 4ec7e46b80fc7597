package store

import (
	"iter"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
)

// A Window is the outline of a closed window.
type Window struct {
	End      time.Time
	Articles int
	Topics   []Count // largest first
}

// A Count is the size of a topic in one window.
type Count struct {
	Number   uint64
	Articles int
}

func packWindow(articles int, topics []*lineage.Topic) record {
	r := make(record, 0, 8+4*len(topics)).int(articles).int(len(topics))
	for _, t := range topics {
		r = r.uint(t.Number).int(len(t.Items))
	}
	return r
}

func unpackWindow(k, data []byte) Window {
	r := read(data)
	w := Window{End: lastTime(k), Articles: r.int(), Topics: make([]Count, r.count())}
	for i := range w.Topics {
		w.Topics[i] = Count{r.uint(), r.int()}
	}
	return w
}

// Window returns the last window that ended at or before the given time.
func (d *Desk) Window(at time.Time) (Window, bool) {
	for k, data := range d.bucket(windowsBucket).scanBack(nil, timeKey(at.Add(1))) {
		return unpackWindow(k, data), true
	}
	return Window{}, false
}

// Windows yields the windows that ended from one time to another, both included.
func (d *Desk) Windows(from, to time.Time) iter.Seq[Window] {
	return func(yield func(Window) bool) {
		for k, data := range d.bucket(windowsBucket).scan(timeKey(from), timeKey(to.Add(1))) {
			if !yield(unpackWindow(k, data)) {
				return
			}
		}
	}
}

// Runs returns the runs of consecutive windows that the desk has closed.
func (d *Desk) Runs() (runs []stream.Span) {
	for from, to := range d.bucket(runsBucket).scan(nil, nil) {
		runs = append(runs, stream.Span{From: lastTime(from), To: lastTime(to)})
	}
	if cut := d.root.get(prunedKey); cut != nil && len(runs) > 0 {
		runs[0].From = lastTime(cut)
	}
	return runs
}

// firstEnd returns the end of the oldest window that is stored, or zero.
func (d *Desk) firstEnd() time.Time {
	for k := range d.bucket(windowsBucket).scan(nil, nil) {
		return lastTime(k)
	}
	return time.Time{}
}
