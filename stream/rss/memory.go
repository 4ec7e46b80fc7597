package rss

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/trackerd/trackerd/stream"
)

// departed is how many items are remembered after their feed has let them go.
const departed = 32

// A memory holds a trace of each item that a feed last listed, and then of those
// that left it lately. It settles what the ids of one reading cannot.
type memory []trace

// A trace is what an item is known by. Its layout is part of the stored format.
type trace struct {
	ID        stream.IDHash // that it is stored under
	Slot      stream.IDHash // its link, or what stands in for one
	GUID      stream.IDHash // zero if it has none of its own
	Wording   stream.IDHash // its date, and its title or whole text
	Published int64         // Unix time
	Gist      stream.Gist
}

func newTrace(it *item, slot string) trace {
	wording := it.Published.String() + it.Title
	if !timed(&it.Article) || it.Title == "" {
		wording += it.Body
	}
	return trace{
		ID: stream.HashID(it.ID), Slot: stream.HashID(slot), GUID: stream.HashID(it.guid), Wording: stream.HashID(wording),
		Published: it.Published.Unix(),
	}
}

// timed reports whether an article has a date with a time of day.
func timed(a *stream.Article) bool { return !a.Published.IsZero() && !a.DayOnly }

// recall returns the memory in a feed's state.
func recall(s *stream.FeedState) memory {
	m := make(memory, len(s.Memory)/binary.Size(trace{}))
	_, _ = binary.Decode(s.Memory, binary.LittleEndian, m) // it has the size to fit
	if len(m) == 0 {
		for _, id := range s.Listed { // format 1 kept only these, and its ids were slots
			m = append(m, trace{ID: id, Slot: id, Published: math.MaxInt64})
		}
	}
	return m
}

// note puts a reading into the feed's state, and returns the articles new in it.
func note(s *stream.FeedState, feed *Feed) (unseen []stream.Article) {
	old, next := recall(s), memory(slices.Clone(feed.traces))
	known, left := old.match(feed, len(s.Listed))
	slots := map[stream.IDHash]bool{}
	for _, t := range old {
		slots[t.Slot] = true
	}
	s.Listed = make([]stream.IDHash, len(next))
	for i, a := range feed.Articles {
		if known[i] != nil {
			next[i].ID = known[i].ID
		} else {
			if slots[next[i].Slot] { // it has taken another article's link
				a.ID = stream.DeriveID(a.ID, a.Title, a.Body)
			}
			next[i].ID, unseen = stream.HashID(a.ID), append(unseen, a)
		}
		s.Listed[i] = next[i].ID
	}
	s.Memory, _ = binary.Append(nil, binary.LittleEndian, append(next, left[:min(len(left), departed)]...)) // a trace has a fixed size
	return unseen
}

// match returns the trace that each of a feed's articles has left in memory, or
// nil, and the traces that are left over. The first listed of them were in the
// last reading. The surest signs are tried first, and no trace is matched twice.
func (m memory) match(feed *Feed, listed int) (known []*trace, left memory) {
	known = make([]*trace, len(feed.traces))
	taken := make([]bool, len(m))
	type sign [2]stream.IDHash
	pair := func(signOf func(*trace) sign, same func(now, then int) bool) {
		candidates := map[sign][]int{}
		for then := range m {
			if s := signOf(&m[then]); !taken[then] && s != (sign{}) {
				candidates[s] = append(candidates[s], then)
			}
		}
		for now := range known {
			s := signOf(&feed.traces[now])
			if c := candidates[s]; known[now] == nil && len(c) > 0 && same(now, c[0]) {
				known[now], taken[c[0]], candidates[s] = &m[c[0]], true, c[1:]
			}
		}
	}
	alike := func(now, then int) bool { return feed.traces[now].Gist.Resembles(m[then].Gist) }

	// It is unchanged.
	pair(func(t *trace) sign { return sign{t.Slot, t.Wording} }, func(int, int) bool { return true })
	// Its link or its number has changed. With no time to go by, words that return after an absence may be news again.
	pair(func(t *trace) sign { return sign{t.Wording} }, func(now, then int) bool {
		return alike(now, then) && (then < listed || timed(&feed.Articles[now]))
	})
	// It was edited.
	pair(func(t *trace) sign { return sign{t.Slot} }, func(now, then int) bool {
		return !feed.traces[now].replaces(&m[then], timed(&feed.Articles[now]))
	})
	// Its link has followed its edited headline.
	pair(func(t *trace) sign { return sign{t.GUID} }, func(now, then int) bool {
		return alike(now, then) && !feed.Articles[now].Published.IsZero() && feed.traces[now].Published == m[then].Published
	})

	for then, t := range m {
		if !taken[then] {
			left = append(left, t)
		}
	}
	return known, left
}

// replaces reports whether an item is another article than the one whose link it has.
func (t *trace) replaces(old *trace, timed bool) bool {
	later := t.Published > old.Published
	rewritten := (later || !timed) && !t.Gist.Resembles(old.Gist)
	reissued := later && t.GUID != old.GUID && t.Gist != old.Gist
	return rewritten || reissued
}
