package island

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/trackerd/trackerd/internal/parallel"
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
	options  Options
}

// Options narrow the search for links.
type Options struct {
	Support int                     // how many documents must hold both terms; at least 1
	Key     func(term int32) string // breaks ties, so that term numbers decide nothing
}

// NewGraph finds the links in a matrix of term counts, a row for each document.
func NewGraph(counts *vector.Matrix, o Options) *Graph {
	g := &Graph{postings: counts.Transpose(), options: o}
	t := newLinkTest(counts, g.postings, o.Support)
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
