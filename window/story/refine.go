package story

import (
	"math"
	"slices"
)

const (
	// A group that coheres less than this is a theme or an accident, and disbands.
	minCohesion = 0.08
	// An article may join a group if its mean cosine with the members is this
	// share of the group's cohesion.
	joinShare = 0.28
	// It is a second member of another group at this share.
	secondShare = 0.5
	// Two articles in no group start one at this cosine.
	pairCosine = 0.33
	// Two groups are one story if their affinity reaches this.
	sameStory = 0.53
)

// scale returns what a group's mean cosine with another is measured against.
// Their affinity is that cosine over both of their scales.
func (s *space) scale(cohesion float32) float32 { return sqrt(max(cohesion, s.expected)) }

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// move puts each article in the group that it fits best, and notes the runner-up.
func (p *partition) move() {
	p.measure()
	terms, _ := leading(p.means)
	bar := func(g int) float32 { return max(p.cohesion[g], p.expected) }
	cosines := search{p.means, terms, p.vectors, p.postings, func(g int) float32 { return joinShare * bar(g) }}.run()

	type fit struct {
		group  int32
		value  float32
		strong bool // enough to be a second member
	}
	nowhere := fit{group: none}
	fits := slices.Repeat([][2]fit{{nowhere, nowhere}}, len(p.home))
	offer := func(d int32, g int, cosine float32) {
		if cosine < joinShare*bar(g) || p.cohesion[g] < minCohesion {
			return
		}
		f, best := fit{int32(g), cosine / sqrt(p.cohesion[g]), cosine >= secondShare*bar(g)}, &fits[d]
		if f.value > best[0].value {
			f, best[0] = best[0], f
		}
		if f.strong && f.value > best[1].value {
			best[1] = f
		}
	}
	dense := make([]float32, p.means.Width)
	for g, group := range p.groups {
		for _, c := range cosines[g] {
			if p.home[c.Index] != int32(g) {
				offer(c.Index, g, c.Value)
			}
		}
		// A member is measured against the others, however little it is like them.
		n := float32(len(group))
		p.means.Row(g).Scatter(dense)
		for _, d := range group {
			offer(d, g, (n*p.vectors.Row(int(d)).Dot(dense)-p.articles[d].square)/(n-1))
		}
		p.means.Row(g).Erase(dense)
	}
	for d, best := range fits {
		if p.home[d], p.second[d] = best[0].group, none; best[1].group != none {
			p.second[d] = p.groups[best[1].group][0]
		}
	}
	p.regroup()
}

// pair starts groups among the articles that are in none.
func (p *partition) pair() {
	var alone []int32
	for d, g := range p.home {
		if g == none {
			alone = append(alone, int32(d))
		}
	}
	for i, knot := range knots(p.vectors.Pick(alone), func(int) float32 { return 1 }, 1, pairCosine) {
		p.home[alone[i]] = int32(len(p.groups)) + knot
	}
	p.regroup()
}

// merge joins the groups that are one story.
func (p *partition) merge() {
	p.measure()
	into := knots(p.means, func(g int) float32 { return p.scale(p.cohesion[g]) }, p.scale(0), sameStory)
	for d, g := range p.home {
		if g != none {
			p.home[d] = into[g]
		}
	}
	p.regroup()
}
