package story

import (
	"cmp"
	"math"
	"slices"

	"github.com/trackerd/trackerd/window/chance"
	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/vector"
)

const (
	storyTerms = 10
	storyLinks = 64
)

// stories describes the groups that chance does not explain.
func (p *partition) stories(graph *island.Graph) []Story {
	p.measure()
	stories := make([]Story, len(p.groups))
	var support []int32
	for _, l := range graph.Links {
		support = graph.Support(support[:0], l)
		if g := p.owner(support); g != none && len(stories[g].Links) < storyLinks {
			stories[g].Links = append(stories[g].Links, l)
		}
	}

	for d, g := range p.second {
		if g != none {
			stories[g].Also = append(stories[g].Also, int32(d))
		}
	}

	holders, overlap := make([]int32, p.vectors.Width), p.chanceOverlap()
	for g, group := range p.groups {
		repeats := 0
		for _, d := range group {
			for _, c := range p.vectors.Row(int(d)) {
				repeats += int(min(holders[c.Index], 1))
				holders[c.Index]++
			}
		}
		shared := slices.DeleteFunc(p.means.Row(g), func(c vector.Cell) bool {
			n := holders[c.Index]
			holders[c.Index] = 0
			return n < 2
		})
		if s := &stories[g]; len(s.Links) > 0 && len(shared) > 0 || p.unlikely(group, repeats, overlap) {
			slices.SortStableFunc(group, func(a, b int32) int { return cmp.Compare(p.likeness[b], p.likeness[a]) })
			s.Articles, s.Cohesion = group, float64(p.cohesion[g])
			shared = shared.Heaviest(storyTerms)
			shared.Sort()
			for _, c := range shared {
				s.Terms = append(s.Terms, p.terms[c.Index])
			}
		}
	}
	return slices.DeleteFunc(stories, func(s Story) bool { return s.Articles == nil })
}

// owner returns the group that holds most of the articles, or none.
func (p *partition) owner(articles []int32) int32 {
	leader, lead := int32(none), 0
	for _, d := range articles {
		if lead == 0 {
			leader = p.home[d]
		}
		if lead--; p.home[d] == leader {
			lead += 2
		}
	}
	held := 0
	for _, d := range articles {
		if p.home[d] == leader {
			held++
		}
	}
	if 2*held > len(articles) {
		return leader
	}
	return none
}

// chanceOverlap returns the chance that a term of one article is in another.
func (s *space) chanceOverlap() float64 {
	pairs := 0.0
	for term := range s.postings.Len() {
		n := float64(len(s.postings.Row(term)))
		pairs += n * (n - 1)
	}
	return pairs / float64(len(s.counts.Cells)) / float64(s.counts.Len()-1)
}

// unlikely reports whether articles repeat so many of each other's terms that
// no set of their size would by chance. It finds the stories that are too
// small, or are in too small a batch, for any one pair of terms to be a link.
func (s *space) unlikely(articles []int32, repeats int, overlap float64) bool {
	cells, logSets := 0, 0.0
	for i, d := range articles {
		cells += len(s.counts.Row(int(d)))
		logSets += math.Log(float64(s.counts.Len()-i) / float64(i+1))
	}
	rate := chance.NewRate(min(overlap*float64(len(articles)-1)/2, 1))
	return rate.LogAtLeast(repeats, cells)+logSets < math.Log(chance.Significance)
}
