package story

import (
	"iter"
	"slices"

	"github.com/trackerd/trackerd/internal/parallel"
)

// splitDepth bounds the cuts within cuts, and so keeps a split linear.
const splitDepth = 5

// split cuts each group into the parts that would not have been merged.
func (p *partition) split() {
	parallel.Over(len(p.groups), 32, func(indexes iter.Seq[int]) {
		c := cutter{partition: p, sum: make([]float32, p.vectors.Width)}
		for g := range indexes {
			c.cut(p.groups[g], 0)
		}
	})
	p.regroup()
}

// A cutter looks for the seam in one group after another.
type cutter struct {
	*partition
	sum           []float32 // a dense vector, zero between uses
	degrees, lean []float32 // beside the group at hand
}

// cut reorders a group, and gives each of its parts a home of its own.
func (c *cutter) cut(group []int32, depth int) {
	if len(group) >= 4 && depth < splitDepth {
		if a, b, affinity := c.halve(group); affinity < sameStory {
			c.cut(a, depth+1)
			c.cut(b, depth+1)
			return
		}
	}
	for _, d := range group {
		c.home[d] = group[0]
	}
}

// halve approximates the spectral cut of a group's cosine graph, without
// building the graph. Starting from the most central article, each article
// leans as those like it do.
func (c *cutter) halve(group []int32) (a, b []int32, affinity float32) {
	const steps = 3
	c.lean = append(c.lean[:0], slices.Repeat([]float32{1}, len(group))...)
	c.pull(group, 1)
	c.degrees = append(c.degrees[:0], c.lean...)
	var total float32
	for i, degree := range c.degrees {
		c.degrees[i], c.lean[i], total = max(degree, 1e-6), 0, total+degree
	}

	c.lean[slices.Index(c.degrees, slices.Max(c.degrees))] = 1
	for range steps {
		var mean float32
		for i, lean := range c.lean {
			mean += lean * c.degrees[i] / total
		}
		c.pull(group, 0.5) // half of its own leaning stays, which keeps it from swinging
		for i, pull := range c.lean {
			c.lean[i] = pull/c.degrees[i] - mean
		}
	}

	n, degreesA := 0, float32(0)
	for i, d := range group {
		if c.lean[i] > 0 {
			group[n], group[i], degreesA = d, group[n], degreesA+c.degrees[i]
			n++
		}
	}
	if a, b = group[:n], group[n:]; len(a) < 2 || len(b) < 2 {
		return nil, nil, 1
	}
	between := c.between(a, b)
	scale := func(half []int32, degrees float32) float32 {
		return c.scale((degrees - between) / float32(len(half)*(len(half)-1)))
	}
	return a, b, between / float32(len(a)*len(b)) / (scale(a, degreesA) * scale(b, total-degreesA))
}

// pull replaces each article's leaning with the sum of all leanings, weighed by
// their cosines with it. It leaves out the given share of its own.
func (c *cutter) pull(group []int32, leftOut float32) {
	for i, d := range group {
		if c.lean[i] != 0 {
			c.vectors.Row(int(d)).AddTo(c.sum, c.lean[i])
		}
	}
	for i, d := range group {
		c.lean[i] = c.vectors.Row(int(d)).Dot(c.sum) - leftOut*c.lean[i]*c.articles[d].square
	}
	c.erase(c.sum, group)
}

// between returns the sum of the cosines between two sets of articles.
func (c *cutter) between(a, b []int32) (cosines float32) {
	c.addAll(c.sum, a)
	for _, d := range b {
		cosines += c.vectors.Row(int(d)).Dot(c.sum)
	}
	c.erase(c.sum, a)
	return cosines
}
