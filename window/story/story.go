// Package story sharpens islands into stories: groups of articles on one event.
//
// Islands are significant but ragged: they chain neighbouring events, and miss
// articles in other words. So they only seed groups, which are then split,
// joined and merged by how alike their articles are. Every such decision is
// relative to the group's cohesion, the mean cosine of its pairs, which lets
// one setting serve headlines and full text, small stories and large.
package story

import (
	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/terms"
)

// A Story is articles on one event. It names articles and terms by their
// numbers in the corpus.
type Story struct {
	Articles []int32       // the most typical first
	Also     []int32       // those that belong here second
	Terms    []int32       // most telling first
	Links    []island.Link // strongest first
	Cohesion float64
}

const (
	rounds = 2

	// Where most articles are one-offs, as in general feeds, a loose likeness is
	// more often a shared theme than a shared event. So the expected cohesion
	// rises with the share of articles that no island holds.
	expectedPerAlone = 0.7
	maxExpected      = 0.3
)

// Find returns the stories of a corpus. An article is in at most one.
func Find(c *terms.Corpus) []Story {
	s := weigh(c)
	graph := island.NewGraph(s.counts, island.Options{Support: 2, Key: func(column int32) string { return c.Key(s.terms[column]) }})
	p := seed(s, graph)
	p.split()
	for range rounds {
		p.move()
		p.merge()
		p.split()
	}
	p.pair()
	p.trim()
	return p.stories(graph)
}

// seed starts each article in the island where it matches most links.
func seed(s *space, graph *island.Graph) *partition {
	n := s.vectors.Len()
	p := newPartition(s)
	matches, best := make([]int32, n), make([]int32, n)
	var support []int32
	for i, isl := range graph.Islands(island.L, max(2, n/1000)) {
		for _, l := range isl.Links {
			support = graph.Support(support[:0], l)
			for _, d := range support {
				matches[d]++
			}
		}
		for _, d := range isl.Documents {
			if matches[d] > best[d] {
				best[d], p.home[d] = matches[d], int32(i)
			}
			matches[d] = 0
		}
	}
	p.regroup()
	alone := n
	for _, group := range p.groups {
		alone -= len(group)
	}
	s.expected = min(max(minCohesion, expectedPerAlone*float32(alone)/float32(n)), maxExpected)
	return p
}

// Alone returns the story of one article, for one that only its copies share.
func Alone(c *terms.Corpus, article int32) Story {
	s := Story{Articles: []int32{article}, Cohesion: 1}
	row := c.Counts.Row(int(article))
	for _, use := range row[:min(len(row), storyTerms)] {
		s.Terms = append(s.Terms, use.Index)
	}
	return s
}
