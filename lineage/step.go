package lineage

import (
	"slices"
	"time"

	"github.com/trackerd/trackerd/window"
)

// A step is one window on its way through the lineage.
type step struct {
	window.Slice
	topics   []*current // largest first
	articles map[uint64]*article
	current  map[*Stream]*current
	shares   map[*Stream][]share
	quorum   quorum
	events   []Event
}

// A current is a topic in the window at hand.
type current struct {
	Topic
	rank     int // its place in the window
	stream   *Stream
	links    []uint64
	oldLinks int // how many of them its stream already had
	articles []*article
}

// An article is what the lineage knows of an item while windows hold it.
type article struct {
	*window.Item
	topics   []*current // in the window at hand; a story's article has one
	coverage coverage
	tags     []int // indexes into the watchlist
	heldAt   time.Time
}

// coverage is how far consumers have heard of an article.
type coverage uint8

const (
	untold  coverage = iota
	told             // it has been in a topic that they know
	alerted          // and that topic's last alert was recent enough to stand for it
)

// A share is how many of a stream's last members are in one topic now.
type share struct {
	topic    *current
	articles int
}

// whereabouts returns where the stream's last members are, largest topic first.
func (w *step) whereabouts(s *Stream) []share {
	shares, known := w.shares[s]
	if known {
		return shares
	}
	for _, number := range s.Members {
		if a := w.articles[number]; a != nil {
			for _, t := range a.topics {
				at, found := slices.BinarySearchFunc(shares, t, func(s share, t *current) int { return s.topic.rank - t.rank })
				if !found {
					shares = slices.Insert(shares, at, share{topic: t})
				}
				shares[at].articles++
			}
		}
	}
	w.shares[s] = shares
	return shares
}

// track brings l.articles up to the slice, and returns its step.
func (l *Lineage) track(slice window.Slice) *step {
	w := &step{Slice: slice, articles: l.articles, current: map[*Stream]*current{}, shares: map[*Stream][]share{}, quorum: newQuorum(slice.Items)}
	for _, it := range slice.Items {
		a := l.articles[it.Number]
		if a == nil {
			a = &article{}
			l.articles[it.Number] = a
		}
		if a.Item == nil {
			a.Item, a.tags = it, l.watchlist.mentions(it)
		}
		a.topics, a.heldAt = a.topics[:0], slice.End
	}
	for number, a := range l.articles {
		if !a.heldAt.Equal(slice.End) {
			delete(l.articles, number)
		}
	}
	for i := range slice.Clusters {
		c := &slice.Clusters[i]
		if len(c.Links) < sharedLinks {
			continue // it could never go on
		}
		t := &current{Topic: Topic{Cluster: c}, rank: i, links: linkHashes(c), articles: make([]*article, len(c.Items))}
		for j, it := range c.Items {
			t.articles[j] = l.articles[it.Number]
			t.articles[j].topics = append(t.articles[j].topics, t)
		}
		t.Publishers, t.Tags = publishers(t.articles), l.watchlist.tags(t.articles)
		w.topics = append(w.topics, t)
	}
	return w
}
