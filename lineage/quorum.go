package lineage

import (
	"math/bits"
	"slices"

	"github.com/trackerd/trackerd/window"
)

// A quorum is how many independent voices make a story in one language.
type quorum struct {
	needed int
	// On a newswire there are no other publishers to wait for, so each of its
	// own articles is a voice.
	newswire bool
}

// newQuorum returns that of a language with so many publishers in the window.
// How much each of them writes does not matter, or one could change it for all.
func newQuorum(publishers int) quorum {
	switch {
	case publishers <= 3:
		return quorum{needed: 4, newswire: true}
	case publishers < 25:
		return quorum{needed: 3}
	}
	return quorum{needed: 4 + bits.Len(uint(publishers/250))}
}

// voices counts the independent voices among articles. Copies of one report
// speak once, through the first of them.
func (q quorum) voices(items []*window.Item) int {
	heard := make(map[uint64]bool, len(items))
	var originals []*window.Item
	for _, it := range items {
		if !heard[it.Original()] {
			heard[it.Original()] = true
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
