package story

import (
	"math"

	"github.com/trackerd/trackerd/window/vector"
)

const (
	// A group that coheres less than this is a theme or an accident, and disbands.
	minCohesion = 0.08
	// An article may join a group if its mean cosine with the members is this
	// share of the group's cohesion.
	joinShare = 0.32
	// Two articles in no group start one at this cosine.
	pairCosine = 0.33
	// Two groups are one story if their affinity reaches this.
	sameStory = 0.53
)

// affinity compares the mean cosine between two groups with those within them.
func (s *space) affinity(between, cohesionA, cohesionB float32) float32 {
	return between / sqrt(max(cohesionA, s.expected)*max(cohesionB, s.expected))
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// move puts each article in the group that it fits best, and pairs up the
// articles that fit none.
func (p *partition) move() {
	p.measure()
	vector.NewIndex(p.means, searchDepth).Search(p.vectors, func(d int, cosines vector.Vector) {
		if own := p.home[d]; own != none {
			for i, c := range cosines {
				if c.Index == own { // leave out its cosine with itself
					n := float32(len(p.groups[own]))
					cosines[i].Value = (c.Value*n - p.squares[d]) / (n - 1)
				}
			}
		}
		p.home[d] = p.bestFit(cosines, joinShare, none)
	})

	var alone []int32
	for d, g := range p.home {
		if g == none {
			alone = append(alone, int32(d))
		}
	}
	for i, knot := range knots(p.vectors.Pick(alone), pairCosine, func(_, _ int32, cosine float32) float32 { return cosine }) {
		p.home[alone[i]] = int32(len(p.groups)) + knot
	}
	p.regroup()
}

// bestFit returns the group, other than except, that suits an article with the
// given mean cosines, or none.
func (p *partition) bestFit(cosines vector.Vector, share float32, except int32) int32 {
	best := vector.Cell{Index: none}
	for _, c := range cosines {
		if cohesion := p.cohesion[c.Index]; c.Value >= share*max(cohesion, p.expected) && cohesion >= minCohesion && c.Index != except {
			if fit := c.Value / sqrt(cohesion); fit > best.Value {
				best = vector.Cell{Index: c.Index, Value: fit}
			}
		}
	}
	return best.Index
}

// merge joins the groups that are one story.
func (p *partition) merge() {
	p.measure()
	into := knots(p.means, sameStory, func(a, b int32, between float32) float32 {
		return p.affinity(between, p.cohesion[a], p.cohesion[b])
	})
	for d, g := range p.home {
		if g != none {
			p.home[d] = into[g]
		}
	}
	p.regroup()
}

// knots ties together two rows that are each other's closest, and the rows
// whose closest is one of those two. Longer chains would join unrelated ends.
// It returns, for each row, one row of its knot. Closeness is worked out from
// the dot product, and must exceed least.
func knots(m *vector.Matrix, least float32, closeness func(a, b int32, dot float32) float32) []int32 {
	closest := make([]int32, m.Len())
	vector.NewIndex(m, searchDepth).Search(m, func(row int, dots vector.Vector) {
		best := vector.Cell{Index: int32(row), Value: least}
		for _, c := range dots {
			if value := closeness(int32(row), c.Index, c.Value); value > best.Value && c.Index != int32(row) {
				best = vector.Cell{Index: c.Index, Value: value}
			}
		}
		closest[row] = best.Index
	})
	knot := make([]int32, len(closest))
	for row, a := range closest {
		if knot[row] = int32(row); closest[closest[a]] == a {
			knot[row] = min(a, closest[a])
		}
	}
	return knot
}
