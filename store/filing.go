package store

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
)

// A filing says which topic has an article from one window on. Filings are read
// from the topics' history, so a desk has them whether or not it raised events of them.
type filing struct {
	time    time.Time
	article uint64
	refiled bool        // it is not the article's first
	topic   joinedTopic // zero for none
}

// A joinedTopic is a topic as it stood when an article joined it.
type joinedTopic struct {
	id, thread, label    string
	articles, publishers int
}

// filingSteps is how many parts a window's length is read in. A part must be
// small beside the window, and each looks at every live topic.
const filingSteps = 12

// A filingReader reads a desk's filings in order of time. It keeps a little of
// each article of one window, and nothing of the transaction.
type filingReader struct {
	runs []stream.Span // of the windows that are left to read
	from time.Time     // in the first of them
	cut  time.Time     // retention has taken the windows before this one

	published time.Time // the articles from before this have been met
	born      uint64    // and the topics up to this number
	articles  map[uint64]*filedArticle
	topics    []filedTopic // those that have more versions, in order of birth
}

type filedArticle struct {
	number    uint64
	id        string
	published time.Time
	admitted  time.Time      // by the window with this end, if it was not too old by then
	wasFiled  bool           // in a window that retention has taken
	topics    []*joinedTopic // only an island's article may have several
}

type filedTopic struct {
	last Version   // that has been read
	next time.Time // of the version after that
}

func newFilingReader(d *Desk) *filingReader {
	r := &filingReader{runs: d.Runs(), published: d.firstEnd().Add(-d.Settings.Window.Length), articles: map[uint64]*filedArticle{}}
	if d.pruned() {
		r.cut = d.firstEnd()
	}
	return r
}

func (r *filingReader) more() bool { return len(r.runs) > 0 }

// next returns the filings of the next stretch of time, which may have none.
func (r *filingReader) next(d *Desk) []filing {
	run := r.runs[0]
	r.from = times.Later(r.from, run.From)
	to := times.Earlier(r.from.Add(d.Settings.Window.Length/filingSteps), run.To)
	filings := r.read(d, to)
	r.from = to.Add(1)
	if to.Equal(run.To) {
		r.runs = r.runs[1:]
	}
	return filings
}

// A move is an article's coming into the window or a topic, or its leaving a topic.
type move struct {
	*filedArticle
	time  time.Time
	topic *joinedTopic // nil for the window
	out   bool
}

// read returns the filings up to a time.
func (r *filingReader) read(d *Desk, to time.Time) (filings []filing) {
	length := d.Settings.Window.Length
	for it := range d.Items(r.published, to) {
		r.articles[it.Number] = &filedArticle{
			number: it.Number, id: strings.Clone(it.ID), published: it.Published,
			admitted: r.firstEnd(it.FirstWindow), wasFiled: it.FirstWindow.Before(r.cut),
		}
	}
	r.published = to
	var moves []move
	for number, a := range r.articles {
		if a.published.Before(r.from.Add(-length)) {
			delete(r.articles, number)
		} else if !a.admitted.Before(r.from) && !a.admitted.After(to) {
			moves = append(moves, move{filedArticle: a, time: a.admitted})
		}
	}
	moves = append(moves, r.topicMoves(d, to)...)
	// Growing too old for the window is no move.
	moves = slices.DeleteFunc(moves, func(m move) bool { return m.filedArticle == nil || m.published.Before(m.time.Add(-length)) })
	slices.SortStableFunc(moves, func(a, b move) int {
		return cmp.Or(a.time.Compare(b.time), a.published.Compare(b.published), strings.Compare(a.id, b.id))
	})

	for len(moves) > 0 {
		first := moves[0]
		was := first.lastTopic()
		for ; len(moves) > 0 && moves[0].filedArticle == first.filedArticle && moves[0].time.Equal(first.time); moves = moves[1:] {
			moves[0].apply()
		}
		now, arrives := first.lastTopic(), first.topic == nil
		if arrives || now.id != was.id {
			filings = append(filings, filing{first.time, first.number, !arrives || first.wasFiled, now})
		}
	}
	return filings
}

// firstEnd returns the first closed end that is not before the given one, or the zero time.
func (r *filingReader) firstEnd(earliest time.Time) time.Time {
	i, _ := slices.BinarySearchFunc(r.runs, earliest, func(run stream.Span, t time.Time) int { return run.To.Compare(t) })
	if i == len(r.runs) {
		return time.Time{}
	}
	return times.Later(earliest, r.runs[i].From)
}

// topicMoves returns the differences between the topics' versions up to a time.
func (r *filingReader) topicMoves(d *Desk, to time.Time) (moves []move) {
	for _, data := range d.bucket(topicsBucket).scan(numberKey(r.born+1), nil) {
		identity := fromJSON[lineage.Identity](data)
		if identity.Born.After(to) {
			break
		}
		r.born = identity.Number
		r.topics = append(r.topics, filedTopic{Version{Identity: identity, Gone: true}, identity.Born})
	}
	for i := range r.topics {
		t := &r.topics[i]
		if t.next.After(to) {
			continue
		}
		from := numberKey(t.last.Number).time(t.next)
		t.next = time.Time{}
		for k, data := range d.bucket(versionsBucket).scan(from, numberKey(t.last.Number+1)) {
			if lastTime(k).After(to) {
				t.next = lastTime(k)
				break
			}
			v := unpackVersion(t.last.Identity, k, data)
			moves = r.appendMoves(moves, d, t.last, v)
			t.last = v
		}
	}
	r.topics = slices.DeleteFunc(r.topics, func(t filedTopic) bool { return t.next.IsZero() })
	return moves
}

func (r *filingReader) appendMoves(moves []move, d *Desk, last, v Version) []move {
	at := times.Later(v.Since, r.from) // retention may have taken its window
	h := &joinedTopic{id: v.ID, label: strings.Clone(v.Label), articles: len(v.Articles), publishers: v.Publishers}
	for _, article := range last.Without(v) {
		moves = append(moves, move{r.articles[article], at, h, true})
	}
	joined := v.Without(last)
	if len(joined) > 0 {
		thread, _ := d.ThreadAt(v.Thread, at)
		h.thread = thread.ID
	}
	for _, article := range joined {
		moves = append(moves, move{r.articles[article], at, h, false})
	}
	return moves
}

func (m move) apply() {
	switch {
	case m.out:
		m.topics = slices.DeleteFunc(m.topics, func(h *joinedTopic) bool { return h.id == m.topic.id })
	case m.topic != nil:
		m.topics = append(m.topics, m.topic)
	}
}

// lastTopic returns the last that the article has joined of the topics that have it.
func (a *filedArticle) lastTopic() joinedTopic {
	if len(a.topics) == 0 {
		return joinedTopic{}
	}
	return *a.topics[len(a.topics)-1]
}
