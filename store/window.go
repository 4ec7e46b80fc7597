package store

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/trackerd/trackerd/stream"
)

// A window costs the disk only what has changed in it. The runs say which ends
// were closed. Now and then a window is stored whole, and one that follows it
// lists only the topics whose sizes have changed, or is not stored at all.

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

func packWindow(articles int, topics []Count) record {
	r := make(record, 0, 8+4*len(topics)).int(articles).int(len(topics))
	for _, t := range topics {
		r = r.uint(t.Number).int(t.Articles)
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

func largestFirst(a, b Count) int {
	return cmp.Or(cmp.Compare(b.Articles, a.Articles), cmp.Compare(a.Number, b.Number))
}

// recordWindow writes a window, given the topics whose sizes have changed. It
// is stored whole once the changes since the last such are as long to read.
func (j *Journal) recordWindow(end time.Time, articles int, resized []Count) {
	if !end.Equal(j.header.State.End.Add(j.header.Settings.Window.Hop)) {
		j.run = end
	}
	j.put(runsBucket, timeKey(j.run), timeKey(end))
	if articles == j.articles && len(resized) == 0 && !j.header.State.End.IsZero() {
		return
	}
	j.articles = articles
	j.untilWhole -= 1 + len(resized)
	if j.untilWhole > 0 {
		j.put(resizesBucket, timeKey(end), packWindow(articles, resized))
		return
	}
	topics := make([]Count, 0, len(j.live))
	for number, o := range j.live {
		topics = append(topics, Count{number, o.articles})
	}
	slices.SortFunc(topics, largestFirst)
	j.put(windowsBucket, timeKey(end), packWindow(articles, topics))
	j.untilWhole = len(topics)
}

// Window returns the last window that ended at or before the given time.
func (d *Desk) Window(at time.Time) (Window, bool) {
	for k, data := range d.bucket(windowsBucket).scanBack(nil, timeKey(at.Add(1))) {
		return d.bringUp(unpackWindow(k, data), d.lastEnd(at)), true
	}
	return Window{}, false
}

// bringUp returns the window with the given end, from an earlier one.
func (d *Desk) bringUp(w Window, end time.Time) Window {
	sizes := map[uint64]int{}
	for k, data := range d.bucket(resizesBucket).scan(timeKey(w.End.Add(1)), timeKey(end.Add(1))) {
		change := unpackWindow(k, data)
		w.Articles = change.Articles
		for _, t := range change.Topics {
			sizes[t.Number] = t.Articles
		}
	}
	w.End = end
	w.Topics = slices.DeleteFunc(w.Topics, func(t Count) bool {
		_, resized := sizes[t.Number]
		return resized
	})
	for number, articles := range sizes {
		if articles > 0 {
			w.Topics = append(w.Topics, Count{number, articles})
		}
	}
	slices.SortFunc(w.Topics, largestFirst)
	return w
}

// lastEnd returns the last end that was closed at or before a time. There must be one.
func (d *Desk) lastEnd(at time.Time) time.Time {
	for _, to := range d.bucket(runsBucket).scanBack(nil, timeKey(at.Add(1))) {
		if end := lastTime(to); !end.After(at) {
			return end
		}
		return d.Settings.Window.EndAfter(at).Add(-d.Settings.Window.Hop)
	}
	broken("desk %s: no run has the window at %s", d.Name, at.Format(time.RFC3339))
	return time.Time{}
}

// Windows yields the windows that ended from one time to another, both included.
func (d *Desk) Windows(from, to time.Time) iter.Seq[Window] {
	return func(yield func(Window) bool) {
		for _, run := range d.Runs() {
			end := run.From
			if end.Before(from) {
				end = d.Settings.Window.EndAfter(from.Add(-1))
			}
			for ; !end.After(run.To) && !end.After(to); end = end.Add(d.Settings.Window.Hop) {
				if w, _ := d.Window(end); !yield(w) {
					return
				}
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

// CountWindows returns how many windows the desk has.
func (d *Desk) CountWindows() (n int) {
	for _, run := range d.Runs() {
		n += int(run.To.Sub(run.From)/d.Settings.Window.Hop) + 1
	}
	return n
}

// firstEnd returns the end of the oldest window that is stored, or zero.
func (d *Desk) firstEnd() time.Time {
	for k := range d.bucket(windowsBucket).scan(nil, nil) {
		return lastTime(k)
	}
	return time.Time{}
}
