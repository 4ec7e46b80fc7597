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
}

// Options narrow the search for links.
type Options struct {
	Support int                     // how many documents must hold both terms; at least 1
	Key     func(term int32) string // breaks ties, so that term numbers decide nothing
}

// NewGraph finds the links in a matrix of term counts, a row for each document.
func NewGraph(counts *vector.Matrix, o Options) *Graph {
	g := &Graph{postings: counts.Transpose()}
	t := newTest(counts, g.postings, o.Support)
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
	for i, l := range g.Links {
		if o.Key(l.A) > o.Key(l.B) {
			g.Links[i].A, g.Links[i].B = l.B, l.A
		}
	}
	slices.SortFunc(g.Links, func(x, y Link) int {
		if x.LogP != y.LogP {
			return cmp.Compare(x.LogP, y.LogP)
		}
		return cmp.Or(strings.Compare(o.Key(x.A), o.Key(y.A)), strings.Compare(o.Key(x.B), o.Key(y.B)))
	})
	return g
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
