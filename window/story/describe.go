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
		if len(links[g]) > 0 || own.unlikely(all) {
			slices.SortStableFunc(group, func(a, b int32) int { return p.byLikeness(b, a) })
			stories = append(stories, Story{
				Articles: group, Also: also[g], Terms: vector.Pick(p.terms, shared.Top(storyTerms)), Links: links[g], Cohesion: float64(p.cohesion[g]),
			})
		}
	}
	return stories
}

// ownLinks returns the strongest of the links that each group mostly supports.
func (p *partition) ownLinks(graph *island.Graph) [][]island.Link {
	owners := make([]int32, len(graph.Links))
	parallel.Over(len(owners), 256, func(indexes iter.Seq[int]) {
		var support []int32
		for i := range indexes {
			support = graph.Support(support[:0], graph.Links[i])
			owners[i] = p.owner(support)
		}
	})
	links := make([][]island.Link, len(p.groups))
	for i, l := range graph.Links {
		if g := owners[i]; g != none && len(links[g]) < storyLinks {
			links[g] = append(links[g], island.Link{A: p.terms[l.A], B: p.terms[l.B], LogP: l.LogP})
		}
	}
	return links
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

// owner returns the group that holds most of the articles, or none. It is
// Boyer and Moore's majority vote.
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
