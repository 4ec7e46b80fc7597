package story

import (
	"iter"
	"slices"

	"github.com/trackerd/trackerd/internal/parallel"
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
	owners := make([]int32, len(graph.Links))
	parallel.Over(len(owners), 256, func(indexes iter.Seq[int]) {
		var support []int32
		for i := range indexes {
			support = graph.Support(support[:0], graph.Links[i])
			owners[i] = p.owner(support)
		}
	})
	for i, l := range graph.Links {
		if g := owners[i]; g != none && len(stories[g].Links) < storyLinks {
			l.A, l.B = p.terms[l.A], p.terms[l.B]
			stories[g].Links = append(stories[g].Links, l)
		}
	}

	for d, member := range p.second {
		if member != none && p.home[member] != none && p.home[member] != p.home[d] {
			s := &stories[p.home[member]]
			s.Also = append(s.Also, int32(d))
		}
	}

	holders, all := make([]int32, p.vectors.Width), p.overlap()
	for g, group := range p.groups {
		own := overlap{articles: len(group)}
		for _, d := range group {
			own.cells += int(p.articles[d].terms)
			for _, c := range p.vectors.Row(int(d)) {
				own.repeats += int(min(holders[c.Index], 1))
				own.pairs += int(holders[c.Index])
				holders[c.Index]++
			}
		}
		shared := slices.DeleteFunc(p.means.Row(g), func(c vector.Cell) bool {
			n := holders[c.Index]
			holders[c.Index] = 0
			return n < 2
		})
		if s := &stories[g]; len(s.Links) > 0 || own.unlikely(all) {
			slices.SortStableFunc(group, func(a, b int32) int { return p.byLikeness(b, a) })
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
