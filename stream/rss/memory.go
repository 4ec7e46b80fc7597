package rss

import (
	"hash/maphash"

	"github.com/trackerd/trackerd/stream"
)

// A memory holds a feed's last reading, each item under the marks of its id, its
// GUID and its text. It settles what the ids of one reading cannot.
type memory map[uint64]*trace

type trace struct {
	published int64
	gist      stream.Gist
}

var seed = maphash.MakeSeed()

func mark(parts ...string) uint64 {
	var key [4]string
	copy(key[:], parts)
	return maphash.Comparable(seed, key)
}

// compare returns the memory of a new reading, and the articles that are new in it.
func (m memory) compare(feed *Feed) (next memory, unseen []stream.Article) {
	next = make(memory, 3*len(feed.Articles))
	for i, a := range feed.Articles {
		now := &trace{a.Published.Unix(), a.Gist()}
		id, guid, text := mark(a.ID), mark("guid", feed.guids[i]), mark(a.URL, a.Title, a.Body, a.Published.String())
		next[id], next[text] = now, now
		if feed.guids[i] != "" {
			next[guid] = now
		}
		switch before, moved := m[id], m[guid]; {
		case m[text] != nil: // perhaps renumbered
		case before != nil && (a.Published.IsZero() || now.published > before.published) && !now.gist.Resembles(before.gist):
			a.ID = stream.DeriveID(a.ID, a.Title, a.Body) // another article has taken the link
			unseen = append(unseen, a)
		case before != nil: // edited
		case moved != nil && moved.published == now.published && now.gist.Resembles(moved.gist): // its link followed its headline
		default:
			unseen = append(unseen, a)
		}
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
	return memory{mark(s.ID): {s.Published.Unix(), s.Gist}}
}
