package story

import (
	"math"

	"github.com/trackerd/trackerd/window/chance"
)

// An overlap counts the terms that some articles have in common.
type overlap struct {
	articles int
	cells    int // the terms of all their vectors
	pairs    int // pairs of cells with the same term
	repeats  int // cells whose term an earlier article has
}

// overlap returns that of all the articles.
func (s *space) overlap() overlap {
	all := overlap{articles: len(s.articles)}
	for _, a := range s.articles {
		all.cells += int(a.terms)
	}
	for term := range s.postings.Len() {
		n := len(s.postings.Row(term))
		all.pairs += n * (n - 1) / 2
	}
	return all
}

// overlapOf returns that of a group. It counts each term's articles in holders,
// which must start at zero.
func (s *space) overlapOf(group, holders []int32) overlap {
	own := overlap{articles: len(group)}
	for _, d := range group {
		own.cells += int(s.articles[d].terms)
		for _, c := range s.vectors.Row(int(d)) {
			own.repeats += int(min(holders[c.Index], 1))
			own.pairs += int(holders[c.Index])
			holders[c.Index]++
		}
	}
	return own
}

// chances returns how many pairs there would be if all the articles were alike.
func (o overlap) chances() float64 { return float64(o.cells) * float64(o.articles-1) / 2 }

// unlikely reports whether a group repeats so many terms that no set of its
// size among all would by chance. It finds the stories that are too small, or
// are in too small a batch, for any one pair of terms to be a link.
func (o overlap) unlikely(all overlap) bool {
	// This is the chance that an article has a given term of an unrelated one.
	// With few others to judge by, it leans to the 1% that is usual in news.
	shared := float64(all.pairs-o.pairs+1) / (all.chances() - o.chances() + 100)
	logSets := 0.0
	for i := range o.articles {
		logSets += math.Log(float64(all.articles-i) / float64(i+1))
	}
	rate := chance.NewRate(min(shared*float64(o.articles-1)/2, 1))
	return rate.LogAtLeast(o.repeats, o.cells)+logSets < math.Log(chance.Significance)
}
