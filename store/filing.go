package store

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// A filing says which topic has an article from one window on. Filings are read
// from the topics' history, so a desk has them whether or not it raised events of them.
type filing struct {
	time    time.Time
	item    *window.Item
	refiled bool // it is not the article's first
	home    home // zero for none
}

// A home is a topic as it stood when an article joined it.
type home struct {
	topic, thread, label string
	articles, publishers int
}

// A filingReader reads a desk's filings in order of time, about a window's
// length at once. It keeps nothing of the transaction.
type filingReader struct {
	runs      []stream.Span
	from, end time.Time // what is left to read, both included

	born   uint64             // the last topic's number that has been met
	topics map[uint64]Version // the last that was read of those that are live or will return
	homes  map[uint64][]home  // by article; only an island's may have several
}

func newFilingReader(d *Desk) *filingReader {
	return &filingReader{runs: d.Runs(), from: d.firstEnd(), end: d.State.End, topics: map[uint64]Version{}, homes: map[uint64][]home{}}
}

// next returns the next few filings, and none at the end.
func (r *filingReader) next(d *Desk) (filings []filing) {
	for len(filings) == 0 && len(r.runs) > 0 && !r.from.After(r.end) {
		to := slices.MinFunc([]time.Time{r.from.Add(max(d.Settings.Window.Length, time.Hour)), r.end}, time.Time.Compare)
		filings = r.read(d, to)
		r.from = to.Add(1)
	}
	return filings
}

// A move is an article's coming into the window or a topic, or its leaving a topic.
type move struct {
	time time.Time
	item *window.Item
	home home // zero for the window
	out  bool
}

// read returns the filings up to a time.
func (r *filingReader) read(d *Desk, to time.Time) (filings []filing) {
	length := d.Settings.Window.Length
	var moves []move
	items := map[uint64]*window.Item{}
	for it := range d.Items(r.from.Add(-length), to) {
		items[it.Number] = it
		if end := r.firstEnd(it); !end.Before(r.from) && !end.After(to) {
			moves = append(moves, move{time: end, item: it})
		}
	}
	moves = append(moves, r.topicMoves(d, to, items)...)
	// Growing too old for the window is no move.
	moves = slices.DeleteFunc(moves, func(m move) bool { return m.item == nil || m.item.Published.Before(m.time.Add(-length)) })
	slices.SortStableFunc(moves, func(a, b move) int {
		return cmp.Or(a.time.Compare(b.time), stream.Compare(a.item.Article, b.item.Article))
	})

	for len(moves) > 0 {
		first := moves[0]
		was := r.home(first.item)
		for ; len(moves) > 0 && moves[0].item == first.item && moves[0].time.Equal(first.time); moves = moves[1:] {
			r.apply(moves[0])
		}
		if now, refiled := r.home(first.item), first.home != (home{}); !refiled || now.topic != was.topic {
			filings = append(filings, filing{first.time, first.item, refiled, now})
		}
	}
	maps.DeleteFunc(r.homes, func(article uint64, _ []home) bool { return items[article] == nil })
	return filings
}

// firstEnd returns the first closed window that might hold an item, or the zero time.
func (r *filingReader) firstEnd(it *window.Item) time.Time {
	i, _ := slices.BinarySearchFunc(r.runs, it.FirstWindow, func(run stream.Span, t time.Time) int { return run.To.Compare(t) })
	if i == len(r.runs) {
		return time.Time{}
	}
	return slices.MaxFunc([]time.Time{it.FirstWindow, r.runs[i].From}, time.Time.Compare)
}

// topicMoves returns the differences between the topics' versions up to a time.
func (r *filingReader) topicMoves(d *Desk, to time.Time, items map[uint64]*window.Item) (moves []move) {
	for _, data := range d.bucket(topicsBucket).scan(numberKey(r.born+1), nil) {
		identity := fromJSON[lineage.Identity](data)
		if identity.Born.After(to) {
			break
		}
		r.born, r.topics[identity.Number] = identity.Number, Version{Identity: identity, Gone: true}
	}
	for _, number := range slices.Sorted(maps.Keys(r.topics)) {
		last, returns := r.topics[number], false
		for k, data := range d.bucket(versionsBucket).scan(numberKey(number).time(last.Since.Add(1)), numberKey(number+1)) {
			if returns = lastTime(k).After(to); returns {
				break
			}
			v := unpackVersion(last.Identity, k, data)
			moves, last = appendMoves(moves, d, last, v, items), v
		}
		r.topics[number] = last
		if last.Gone && !returns {
			delete(r.topics, number)
		}
	}
	for i, m := range moves {
		if m.time.Before(r.from) { // retention has taken the windows since
			moves[i].time = r.from
		}
	}
	return moves
}

func appendMoves(moves []move, d *Desk, last, v Version, items map[uint64]*window.Item) []move {
	h := home{topic: v.ID, label: v.Label, articles: len(v.Articles), publishers: v.Publishers}
	for _, article := range last.Without(v) {
		moves = append(moves, move{v.Since, items[article], h, true})
	}
	joined := v.Without(last)
	if len(joined) > 0 {
		thread, _ := d.ThreadAt(v.Thread, v.Since)
		h.thread = thread.ID
	}
	for _, article := range joined {
		moves = append(moves, move{v.Since, items[article], h, false})
	}
	return moves
}

func (r *filingReader) apply(m move) {
	homes := r.homes[m.item.Number]
	switch {
	case m.out:
		r.homes[m.item.Number] = slices.DeleteFunc(homes, func(h home) bool { return h.topic == m.home.topic })
	case m.home != home{}:
		r.homes[m.item.Number] = append(homes, m.home)
	}
}

// home returns the last that an item has joined of the topics that have it.
func (r *filingReader) home(it *window.Item) home {
	if homes := r.homes[it.Number]; len(homes) > 0 {
		return homes[len(homes)-1]
	}
	return home{}
}
