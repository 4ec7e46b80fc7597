package rss

import (
	"hash/maphash"

	"github.com/trackerd/trackerd/stream"
)

// A memory holds a feed's last reading, each item under the marks of its id, its
// GUID and its text. It settles what the ids of one reading cannot.
type memory map[uint64]*trace

type trace struct {
	id        uint64 // its mark
	published int64  // Unix time
	gist      stream.Gist
}

var seed = maphash.MakeSeed()

func mark[T comparable](key T) uint64 { return maphash.Comparable(seed, key) }

func marks(a *stream.Article, guid string) (byID, byGUID, byText uint64) {
	return mark(a.ID), mark([...]string{"guid", guid}), mark([...]string{a.URL, a.Title, a.Body, a.Published.String()})
}

func remember(feed *Feed) memory {
	m := make(memory, 3*len(feed.Articles))
	for i := range feed.Articles {
		a := &feed.Articles[i]
		id, guid, text := marks(a, feed.guids[i])
		m[id] = &trace{id, a.Published.Unix(), a.Gist()}
		if m[text] = m[id]; feed.guids[i] != "" {
			m[guid] = m[id]
		}
	}
	return m
}

// compare returns the memory of a new reading, and the articles that are new in it.
func (m memory) compare(feed *Feed) (next memory, unseen []stream.Article) {
	next = remember(feed)
	for i, a := range feed.Articles {
		id, guid, text := marks(&a, feed.guids[i])
		now, sameID, sameGUID, dated := next[id], m[id], m[guid], !a.Published.IsZero()
		switch {
		case m[text] != nil: // unchanged, though perhaps renumbered
			continue
		case sameID != nil:
			later := now.published > sameID.published
			rewritten := (later || !dated) && !now.gist.Resembles(sameID.gist)
			reissued := later && feed.guids[i] != "" && sameGUID == nil && now.gist != sameID.gist
			if !rewritten && !reissued {
				continue // an edit
			}
			a.ID = stream.DeriveID(a.ID, a.Title, a.Body) // another article has taken the link
		case sameGUID != nil && next[sameGUID.id] == nil && dated && now.published == sameGUID.published && now.gist.Resembles(sameGUID.gist):
			continue // its link has followed its edited headline
		}
		unseen = append(unseen, a)
	}
	return next, unseen
}

// soleOf returns what a feed of one item has to remember across a restart.
func soleOf(feed *Feed) stream.Sole {
	if len(feed.Articles) != 1 {
		return stream.Sole{}
	}
	a := &feed.Articles[0]
	return stream.Sole{ID: a.ID, Published: a.Published, Gist: a.Gist()}
}

func recall(s stream.Sole) memory {
	if s.ID == "" {
		return memory{}
	}
	return memory{mark(s.ID): {mark(s.ID), s.Published.Unix(), s.Gist}}
}
