package story

import (
	"cmp"
	"slices"
)

// These are shares of the likeness that a story's average member has to the rest.
const (
	beyondOneTerm = 0.1  // what a member must keep without its best term
	inTitle       = 0.06 // what its title must give
)

// trim removes the members that only share a word with their story, and makes
// second members of the round-ups whose title is about something else.
func (p *partition) trim() {
	sum := make([]float32, p.vectors.Width)
	p.likeness = make([]float32, len(p.home))
	for _, group := range p.groups {
		p.addAll(sum, group)
		var average float32
		for _, d := range group {
			p.likeness[d] = p.vectors.Row(int(d)).Dot(sum) - p.articles[d].square
			average += p.likeness[d] / float32(len(group))
		}
		central := slices.MaxFunc(group, p.byLikeness)
		for _, d := range group {
			var best, title float32
			for place, c := range p.vectors.Row(int(d)) {
				part := c.Value * (sum[c.Index] - c.Value)
				if best = max(best, part); place < int(p.articles[d].title) {
					title += part
				}
			}
			if p.likeness[d]-best < beyondOneTerm*average {
				p.home[d] = none
			} else if title < inTitle*average {
				p.home[d], p.second[d] = none, central
			}
		}
		p.erase(sum, group)
	}
	p.regroup()
}

func (p *partition) byLikeness(a, b int32) int { return cmp.Compare(p.likeness[a], p.likeness[b]) }
