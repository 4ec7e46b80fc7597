package story

import (
	"slices"

	"github.com/trackerd/trackerd/window/vector"
)

// splitDepth bounds the cuts within cuts, and so keeps a split linear.
const splitDepth = 5

// split cuts each group into the parts that would not have been merged.
func (p *partition) split() {
	c := cutter{space: p.space, sum: vector.NewSum(p.vectors.Width)}
	next := int32(len(p.groups))
	var cut func(group []int32, depth int)
	cut = func(group []int32, depth int) {
		if len(group) < 4 || depth == splitDepth {
			return
		}
		a, b := c.halve(group)
		if len(a) < 2 || len(b) < 2 || c.seam(a, b) >= sameStory {
			return
		}
		for _, d := range b {
			p.home[d] = next
		}
		next++
		cut(a, depth+1)
		cut(b, depth+1)
	}
	for _, group := range p.groups {
		cut(group, 0)
	}
	p.regroup()
}

// A cutter looks for the seam in one group after another.
type cutter struct {
	*space
	sum           *vector.Sum
	degrees, lean []float32
}

// halve approximates the spectral cut of a group's cosine graph, without
// building the graph. Starting from the most central article, each article
// leans as those like it do. It reorders group.
func (c *cutter) halve(group []int32) (a, b []int32) {
	const steps = 3
	c.degrees, c.lean = c.degrees[:0], c.lean[:0]
	c.addAll(c.sum, group)
	var total float32
	for _, d := range group {
		degree := max(c.sum.Dot(c.vectors.Row(int(d)))-c.squares[d], 1e-6)
		c.degrees, c.lean, total = append(c.degrees, degree), append(c.lean, 0), total+degree
	}
	c.sum.Take()

	c.lean[slices.Index(c.degrees, slices.Max(c.degrees))] = 1
	for range steps {
		// Sum takes only positive weights, and a shift moves every leaning alike.
		shift, mean := 1e-3-slices.Min(c.lean), float32(0)
		for i, d := range group {
			c.sum.Add(c.vectors.Row(int(d)), c.lean[i]+shift)
			mean += c.lean[i] * c.degrees[i] / total
		}
		for i, d := range group {
			// Half of its own leaning stays, which keeps it from swinging.
			pull := c.sum.Dot(c.vectors.Row(int(d))) - (c.lean[i]/2+shift)*c.squares[d]
			c.lean[i] = pull/c.degrees[i] - shift - mean
		}
		c.sum.Take()
	}
	n := 0
	for i, d := range group {
		if c.lean[i] > 0 {
			group[n], group[i] = d, group[n]
			n++
		}
	}
	return group[:n], group[n:]
}

// seam returns the affinity of two halves.
func (c *cutter) seam(a, b []int32) float32 {
	c.addAll(c.sum, a)
	var between float32
	for _, d := range b {
		between += c.sum.Dot(c.vectors.Row(int(d)))
	}
	cohesionA := c.meanCosine(a, c.sum.Take().Square())
	c.addAll(c.sum, b)
	return between / float32(len(a)*len(b)) / (c.scale(cohesionA) * c.scale(c.meanCosine(b, c.sum.Take().Square())))
}
