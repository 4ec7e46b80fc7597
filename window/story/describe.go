package story

import (
	"slices"

	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/vector"
)

const storyTerms = 10

// stories describes the groups that chance does not explain.
func (p *partition) stories(graph *island.Graph) []Story {
	p.measure()
	links, also, all := p.ownLinks(graph), p.secondMembers(), p.overlap()
	stories := make([]Story, 0, len(p.groups))
	holders := make([]int32, p.vectors.Width)
	for g, group := range p.groups {
		own := p.overlapOf(group, holders)
		shared := slices.DeleteFunc(p.means.Row(g), func(c vector.Cell) bool {
			n := holders[c.Index]
			holders[c.Index] = 0
			return n < 2
		})
		if len(links[g]) == 0 && !own.unlikely(all) {
			continue
		}
		slices.SortStableFunc(group, func(a, b int32) int { return p.byLikeness(b, a) })
		top := shared.Top(storyTerms)
		s := Story{Articles: group, Also: also[g], Terms: vector.Pick(p.terms, top), Cohesion: float64(p.cohesion[g])}
		s.Links = p.withInnerLinks(graph, g, links[g], top)
		for i, l := range s.Links {
			s.Links[i].A, s.Links[i].B = p.terms[l.A], p.terms[l.B]
		}
		stories = append(stories, s)
	}
	return stories
}

// secondMembers returns the articles that belong second to each group.
func (p *partition) secondMembers() [][]int32 {
	also := make([][]int32, len(p.groups))
	for d, member := range p.second {
		if member == none {
			continue
		}
		if g := p.home[member]; g != none && g != p.home[d] {
			also[g] = append(also[g], int32(d))
		}
	}
	return also
}
