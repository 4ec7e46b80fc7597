package story

import (
	"cmp"
	"iter"
	"slices"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/window/island"
)

const (
	storyLinks = 64

	// A tight story with few links looks for more among its first terms. It takes
	// them only if it then has enough, since two or three would not last.
	tight                 = 0.22
	fewLinks, enoughLinks = 8, 4
	innerTerms            = 6
)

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
			links[g] = append(links[g], l)
		}
	}
	return links
}

// withInnerLinks adds to a group's links those among its first terms. The group
// is known to be no accident, so these need not stand out from all pairs of all
// terms. Without them a small story, or one whose articles share little but a
// name, would lack the two links that make a topic.
func (p *partition) withInnerLinks(graph *island.Graph, g int, links []island.Link, terms []int32) []island.Link {
	if len(links) >= fewLinks || len(p.groups[g]) < 3 || p.cohesion[g] < tight {
		return links
	}
	all := slices.Clone(links)
	pairs, rare := len(p.groups)*innerTerms*(innerTerms-1)/2, 4*len(p.groups[g])
	for _, l := range graph.Among(terms[:min(len(terms), innerTerms)], pairs, rare) {
		if !slices.Contains(links, l) && int(p.owner(graph.Support(nil, l))) == g {
			all = append(all, l)
		}
	}
	if len(all) < enoughLinks {
		return links
	}
	slices.SortStableFunc(all, func(a, b island.Link) int { return cmp.Compare(a.LogP, b.LogP) })
	return all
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
