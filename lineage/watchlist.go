package lineage

import (
	"fmt"
	"maps"
	"slices"

	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/terms"
)

// A Watch tags the topics that mention any of its names.
type Watch struct {
	Tag        string
	Names      []string
	Publishers int // a lower alert threshold for those topics; 0 keeps the default
}

type watchlist struct {
	watches    []Watch
	names      *terms.Names
	thresholds map[string]int   // by tag
	digest     string           // tells it from any other
	mentioned  map[uint64][]int // by article number: indexes into watches
}

func newWatchlist(watches []Watch) watchlist {
	list := watchlist{watches: watches, thresholds: map[string]int{}, mentioned: map[uint64][]int{}}
	var spelled []byte
	groups := make([][]string, len(watches))
	for i, w := range watches {
		groups[i] = w.Names
		spelled = fmt.Appendf(spelled, "%q %q %d\n", w.Tag, w.Names, w.Publishers)
		if w.Publishers > 0 {
			list.thresholds[w.Tag] = w.Publishers
		}
	}
	list.names, list.digest = terms.NewNames(groups), fmt.Sprint(terms.Hash(string(spelled)))
	return list
}

// mentions returns the indexes of the watches that an item mentions.
func (l watchlist) mentions(it *window.Item) []int {
	found, known := l.mentioned[it.Number]
	if !known {
		found = it.Mentions(l.names)
		l.mentioned[it.Number] = found
	}
	return found
}

// tags returns the tags that a third of the articles mention, in order. A
// passing mention in one of many articles says little of a story.
func (l watchlist) tags(articles []*window.Item) []string {
	if len(l.watches) == 0 {
		return nil
	}
	mentions := map[string]int{}
	for _, a := range articles {
		for _, i := range l.mentions(a) {
			mentions[l.watches[i].Tag]++
		}
	}
	maps.DeleteFunc(mentions, func(_ string, n int) bool { return 3*n < len(articles) })
	return slices.Sorted(maps.Keys(mentions))
}

// lower returns the lowest alert threshold among needed and those of the tags.
func (l watchlist) lower(needed int, tags []string) int {
	for _, tag := range tags {
		if threshold, ok := l.thresholds[tag]; ok {
			needed = min(needed, threshold)
		}
	}
	return needed
}
