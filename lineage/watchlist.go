package lineage

import (
	"fmt"

	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/terms"
)

// A Watch tags the articles and topics that are about any of its names.
type Watch struct {
	Tag        string
	Names      []string
	Publishers int // a lower alert threshold for those topics; 0 keeps the default
}

type watchlist struct {
	watches    []Watch
	names      *terms.Names
	thresholds map[string]int // by tag
	digest     string
}

func newWatchlist(watches []Watch) watchlist {
	list := watchlist{watches: watches, thresholds: map[string]int{}}
	groups := make([][]string, len(watches))
	for i, w := range watches {
		groups[i] = w.Names
		if w.Publishers > 0 {
			list.thresholds[w.Tag] = w.Publishers
		}
	}
	list.names = terms.NewNames(groups)
	list.digest = Digest(watches)
	return list
}

// Digest tells a watchlist from any other.
func Digest(watches []Watch) string {
	var spelled []byte
	for _, w := range watches {
		spelled = fmt.Appendf(spelled, "%q %q %d\n", w.Tag, w.Names, w.Publishers)
	}
	return fmt.Sprint(terms.Hash(string(spelled)))
}

// relevance returns how far one of a slice's items is about each tag that it names.
func (l watchlist) relevance(s *window.Slice, it *window.Item) Relevance {
	if len(l.watches) == 0 {
		return nil
	}
	mentions := s.Mentions(it, l.names)
	if len(mentions) == 0 {
		return nil
	}
	relevance := make(Relevance, len(mentions))
	for _, m := range mentions {
		relevance[l.watches[m.Group].Tag] = hundredths(m.Relevance)
	}
	return relevance
}

// threshold returns the lowest alert threshold among needed and those of the tags.
func (l watchlist) threshold(needed int, tags []string) int {
	for _, tag := range tags {
		if threshold, ok := l.thresholds[tag]; ok {
			needed = min(needed, threshold)
		}
	}
	return needed
}
