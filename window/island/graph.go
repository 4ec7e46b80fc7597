package island

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/window/chance"
	"github.com/trackerd/trackerd/window/vector"
)

// A Link joins two terms that occur together too often for chance.
// A's key sorts before B's.
type Link struct {
	A, B int32
	LogP float64
}

// A Graph is the links among the terms of some documents.
type Graph struct {
	Links    []Link         // strongest first
	postings *vector.Matrix // each term's documents, in order
	tested   []*tested      // by term; nil for one that can have no link
	options  Options
}

// Options narrow the search for links.
type Options struct {
	Support int                     // how many documents must hold both terms; at least 1
	Key     func(term int32) string // breaks ties, so that term numbers decide nothing
}

// NewGraph finds the links in a matrix of term counts, a row for each document.
func NewGraph(counts *vector.Matrix, o Options) *Graph {
	g := &Graph{postings: counts.Transpose(), tested: make([]*tested, counts.Width), options: o}
	t := newLinkTest(counts, g.postings, o.Support)
	for i := range t.terms {
		g.tested[t.terms[i].term] = &t.terms[i]
	}
	var found sync.Mutex
	parallel.Over(len(t.terms), 128, func(indexes iter.Seq[int]) {
		pairs := newPairs(len(t.terms))
		var links []Link
		for a := range indexes {
			links = t.appendLinks(links, a, pairs)
		}
		found.Lock()
		g.Links = append(g.Links, links...)
		found.Unlock()
	})
	g.sort(g.Links)
	return g
}

// sort puts each link's terms in order, and the strongest link first.
func (g *Graph) sort(links []Link) {
	for i, l := range links {
		if g.options.Key(l.A) > g.options.Key(l.B) {
			links[i].A, links[i].B = l.B, l.A
		}
	}
	slices.SortFunc(links, func(x, y Link) int {
		if x.LogP != y.LogP {
			return cmp.Compare(x.LogP, y.LogP)
		}
		return cmp.Or(strings.Compare(g.options.Key(x.A), g.options.Key(y.A)), strings.Compare(g.options.Key(x.B), g.options.Key(y.B)))
	})
}

// Among returns the links among a few terms, strongest first, for a caller
// that tests only so many pairs in all. That is a far lower bar than NewGraph's.
// To bound the cost, one term of a link must be in at most rare documents.
func (g *Graph) Among(terms []int32, pairs, rare int) []Link {
	var links []Link
	var support []int32
	for i, a := range terms {
		for _, b := range terms[:i] {
			if g.tested[a] == nil || g.tested[b] == nil || min(len(g.tested[a].postings), len(g.tested[b].postings)) > rare {
				continue
			}
			support = g.Support(support[:0], Link{A: a, B: b})
			if len(support) < g.options.Support {
				continue
			}
			logP := g.tested[a].strength(g.tested[b], g.usesIn(support, a), g.usesIn(support, b))
			if logP < math.Log(chance.Significance/float64(pairs)) {
				links = append(links, Link{a, b, logP})
			}
		}
	}
	g.sort(links)
	return links
}

// usesIn counts a term's uses in documents that hold it.
func (g *Graph) usesIn(documents []int32, term int32) (uses int32) {
	postings := g.postings.Row(int(term))
	for _, d := range documents {
		at, _ := slices.BinarySearchFunc(postings, d, func(c vector.Cell, d int32) int { return int(c.Index - d) })
		uses += int32(postings[at].Value)
	}
	return uses
}

// Support appends the documents that hold both terms of a link, in order.
func (g *Graph) Support(documents []int32, l Link) []int32 {
	few, many := g.postings.Row(int(l.A)), g.postings.Row(int(l.B))
	if len(few) > len(many) {
		few, many = many, few
	}
	for _, c := range few {
		// Gallop, so that a rare term costs little beside a common one.
		for len(many) > 0 && many[0].Index < c.Index {
			step := 1
			for 2*step < len(many) && many[2*step].Index < c.Index {
				step *= 2
			}
			many = many[step:]
		}
		if len(many) > 0 && many[0].Index == c.Index {
			documents = append(documents, c.Index)
		}
	}
	return documents
}
