package story

import (
	"slices"

	"github.com/trackerd/trackerd/window/vector"
)

const none = -1

// A partition puts each article in at most one group.
type partition struct {
	*space
	home   []int32   // by article: its group, or none
	second []int32   // by article: a member of the group that it belongs to second, or none
	groups [][]int32 // as of the last regroup

	// These are as of the last measure.
	means    *vector.Matrix // each group's mean vector
	cohesion []float32      // the mean cosine of its pairs

	likeness []float32 // by article, from trim: the sum of its cosines with its group
}

func newPartition(s *space) *partition {
	nowhere := slices.Repeat([]int32{none}, s.vectors.Len())
	return &partition{space: s, home: nowhere, second: slices.Clone(nowhere)}
}

// regroup lists the groups that home describes, and numbers them afresh in
// order of their first articles. An article alone is in no group.
func (p *partition) regroup() {
	sizes := make([]int32, slices.Max(p.home)+1)
	for _, g := range p.home {
		if g != none {
			sizes[g]++
		}
	}
	numbers, members := make([]int32, len(sizes)), make([]int32, len(p.home))
	p.groups = p.groups[:0]
	for d, g := range p.home {
		if g == none || sizes[g] < 2 {
			p.home[d] = none
			continue
		}
		if numbers[g] == 0 {
			p.groups, members = append(p.groups, members[:0:sizes[g]]), members[sizes[g]:]
			numbers[g] = int32(len(p.groups))
		}
		g = numbers[g] - 1
		p.home[d], p.groups[g] = g, append(p.groups[g], int32(d))
	}
}

// measure finds each group's mean and cohesion, in time linear in its terms.
func (p *partition) measure() {
	p.means, p.cohesion = p.vectors.Centroids(p.groups), p.cohesion[:0]
	for g, group := range p.groups {
		n := float32(len(group))
		p.cohesion = append(p.cohesion, p.meanCosine(group, n*n*p.means.Row(g).Square()))
	}
}

// meanCosine returns the cohesion of articles, given the square of their sum.
func (s *space) meanCosine(articles []int32, square float32) float32 {
	for _, d := range articles {
		square -= s.articles[d].square
	}
	n := float32(len(articles))
	return max(square/(n*(n-1)), 1e-6)
}
