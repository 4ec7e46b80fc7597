package lineage

import (
	"math/bits"
	"slices"

	"github.com/trackerd/trackerd/window"
)

// A quorum is how many independent voices make a story on a desk.
type quorum struct {
	needed int
	most   int // the voices that the desk has
	// On a newswire there are no other publishers to wait for, so each of its
	// own articles is a voice.
	newswire bool
}

func newQuorum(items []*window.Item) quorum {
	articles, squares := map[string]int{}, 0
	for _, it := range items {
		articles[it.SourceKey()]++
	}
	for _, n := range articles {
		squares += n * n
	}
	// The chance that two articles have one publisher is 1/n for n equal ones.
	if 3*squares > len(items)*len(items) {
		return quorum{needed: 4, most: len(items), newswire: true}
	}
	if len(articles) < 25 {
		return quorum{needed: 3, most: len(articles)}
	}
	return quorum{needed: 4 + bits.Len(uint(len(articles)/250)), most: len(articles)}
}

// raise multiplies a threshold, but not out of a small desk's reach.
func (q quorum) raise(needed, times int) int { return max(needed, min(needed*times, q.most)) }

// voices counts the independent voices among articles. Copies of one report
// speak once, through the first of them.
func (q quorum) voices(articles []*article) int {
	heard := make(map[uint64]bool, len(articles))
	originals := slices.DeleteFunc(slices.Clone(articles), func(a *article) bool {
		repeat := heard[a.Original()]
		heard[a.Original()] = true
		return repeat
	})
	if q.newswire {
		return len(originals)
	}
	return publishers(originals)
}

func publishers(articles []*article) int {
	sources := make([]string, len(articles))
	for i, a := range articles {
		sources[i] = a.SourceKey()
	}
	slices.Sort(sources)
	return len(slices.Compact(sources))
}
