package lineage

import (
	"math/bits"
	"slices"

	"github.com/trackerd/trackerd/window"
)

// A quorum is how many independent publishers make a story in one language.
type quorum struct {
	needed int
	// On a newswire there are no other publishers to wait for, so each of its
	// own articles counts.
	newswire bool
}

// newQuorum returns that of a language with so many publishers in the window.
// It ignores how much each writes, so that one busy feed cannot change it.
func newQuorum(publishers int) quorum {
	switch {
	case publishers <= newswirePublishers:
		return quorum{needed: newswireQuorum, newswire: true}
	case publishers < smallDeskPublishers:
		return quorum{needed: smallDeskQuorum}
	}
	return quorum{needed: usualQuorum + bits.Len(uint(publishers/largeDeskPublishers))}
}

// independent returns how far some articles count toward the quorum. Of the
// copies of one report, only the first counts.
func (q quorum) independent(items []*window.Item) int {
	seen := make(map[uint64]bool, len(items))
	var originals []*window.Item
	for _, it := range items {
		if !seen[it.Original()] {
			seen[it.Original()] = true
			originals = append(originals, it)
		}
	}
	if q.newswire {
		return len(originals)
	}
	return publishers(originals)
}

func publishers(items []*window.Item) int {
	names := make([]string, len(items))
	for i, it := range items {
		names[i] = it.Publisher
	}
	slices.Sort(names)
	return len(slices.Compact(names))
}
