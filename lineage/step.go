package lineage

import (
	"slices"
	"time"

	"github.com/trackerd/trackerd/window"
)

// A step is one window on its way through the lineage.
type step struct {
	window.Slice
	topics  []*current // largest first
	current map[*Stream]*current
	quorum  quorum
	events  []Event
}

// A current is a topic in the window at hand.
type current struct {
	Topic
	stream   *Stream
	links    []uint64
	oldLinks int        // how many of them its stream already had
	articles []*article // beside Items
	members  []uint64   // their Numbers, sorted
}

// An article is what the lineage knows of an item while windows hold it.
type article struct {
	*window.Item
	coverage coverage
	tags     []int // indexes into the watchlist
	heldAt   time.Time
}

// coverage is how far consumers have heard of an article.
type coverage uint8

const (
	untold  coverage = iota
	told             // it has been in a topic that they know
	alerted          // and is older than an alert for that topic
)

// track brings l.articles up to the slice, and returns its step.
func (l *Lineage) track(slice window.Slice) *step {
	w := &step{Slice: slice, current: map[*Stream]*current{}, quorum: newQuorum(slice.Items)}
	for _, it := range slice.Items {
		a := l.articles[it.Number]
		if a == nil {
			a = &article{}
			l.articles[it.Number] = a
		}
		if a.Item == nil {
			a.Item, a.tags = it, l.watchlist.mentions(it)
		}
		a.heldAt = slice.End
	}
	for number, a := range l.articles {
		if !a.heldAt.Equal(slice.End) {
			delete(l.articles, number)
		}
	}
	clusters := slice.Clusters()
	for i := range clusters {
		c := &clusters[i]
		t := &current{Topic: Topic{Cluster: c}, links: linkHashes(c), articles: make([]*article, len(c.Items))}
		for j, it := range c.Items {
			t.articles[j] = l.articles[it.Number]
			t.members = append(t.members, it.Number)
		}
		slices.Sort(t.members)
		t.Publishers, t.Tags = publishers(t.articles), l.watchlist.tags(t.articles)
		w.topics = append(w.topics, t)
	}
	return w
}
