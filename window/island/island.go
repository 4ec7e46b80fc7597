// Package island finds the significant links between terms, and grows islands
// from them, as Kiselev, Pivovarov and Shmulevich describe.
package island

import (
	"cmp"
	"iter"
	"slices"

	"github.com/trackerd/trackerd/internal/parallel"
)

// A Variant is one of the paper's two ways to grow islands.
type Variant string

// The paper's variants.
const (
	L Variant = "L" // a document belongs when it holds both terms of a link
	N Variant = "N" // a document belongs when it holds any term
)

// An Island is terms that occur together, and the documents that hold them.
type Island struct {
	Terms     []int32
	Links     []Link  // strongest first
	Documents []int32 // in order
}

// A growing island counts its documents only when it meets another, and only
// until there are more than Ts.
type growing struct {
	terms     []int32
	links     []int32 // indexes into Graph.Links
	documents []int32
	counted   int // how many of links have their support in documents
	fixed     bool
	listed    bool
}

// Islands grows the islands that hold a link, in order of their strongest.
// Two islands join unless one of them holds more than ts documents.
func (g *Graph) Islands(variant Variant, ts int) []Island {
	home := make([]*growing, g.postings.Len())
	closed := &growing{fixed: true} // the home of terms that are closed outside any island
	homeOf := func(term int32) *growing {
		if home[term] == nil && variant == N {
			home[term] = &growing{terms: []int32{term}, documents: g.holding(term)}
			home[term].fixed = len(home[term].documents) >= ts
		}
		return home[term]
	}
	for n, l := range g.Links {
		a, b := homeOf(l.A), homeOf(l.B)
		switch {
		case a != nil && a.fixed, b != nil && b.fixed, a != nil && b != nil && a != b && (g.exceeds(a, variant, ts) || g.exceeds(b, variant, ts)):
			home[l.A], home[l.B] = cmp.Or(a, closed), cmp.Or(b, closed)
			home[l.A].fixed, home[l.B].fixed = true, true
			continue
		case a == nil && b == nil:
			a = &growing{}
		case a == nil:
			a = b
		case b != nil && a != b:
			if len(a.terms) < len(b.terms) {
				a, b = b, a
			}
			for _, term := range b.terms {
				home[term] = a
			}
			a.terms, a.links = append(a.terms, b.terms...), append(a.links, b.links...)
			a.documents, a.counted = sortedSet(append(a.documents, b.documents...)), len(a.links)
		}
		for _, term := range [...]int32{l.A, l.B} {
			if home[term] == nil {
				home[term], a.terms = a, append(a.terms, term)
			}
		}
		a.links = append(a.links, int32(n))
	}

	var grown []*growing
	for _, l := range g.Links {
		if island := home[l.A]; len(island.links) > 0 && !island.listed {
			island.listed, grown = true, append(grown, island)
		}
	}
	return g.finish(grown, variant)
}

// exceeds reports whether an island holds more than ts documents.
func (g *Graph) exceeds(island *growing, variant Variant, ts int) bool {
	for ; variant == L && island.counted < len(island.links) && len(island.documents) <= ts; island.counted++ {
		island.documents = sortedSet(g.Support(island.documents, g.Links[island.links[island.counted]]))
	}
	return len(island.documents) > ts
}

// finish lists the links and all the documents of the grown islands.
func (g *Graph) finish(grown []*growing, variant Variant) []Island {
	islands := make([]Island, len(grown))
	parallel.Over(len(grown), 16, func(indexes iter.Seq[int]) {
		listedIn := make([]int, g.postings.Width) // by document: the last island to list it, from 1
		var support []int32
		for i := range indexes {
			island := Island{Terms: grown[i].terms, Documents: grown[i].documents}
			for _, d := range island.Documents {
				listedIn[d] = i + 1
			}
			slices.Sort(grown[i].links)
			for _, n := range grown[i].links {
				island.Links = append(island.Links, g.Links[n])
				if variant == L {
					support = g.Support(support[:0], g.Links[n])
				}
				for _, d := range support {
					if listedIn[d] != i+1 {
						listedIn[d], island.Documents = i+1, append(island.Documents, d)
					}
				}
			}
			slices.Sort(island.Documents)
			islands[i] = island
		}
	})
	return islands
}

func (g *Graph) holding(term int32) []int32 {
	var documents []int32
	for _, c := range g.postings.Row(int(term)) {
		documents = append(documents, c.Index)
	}
	return documents
}

func sortedSet(documents []int32) []int32 {
	slices.Sort(documents)
	return slices.Compact(documents)
}
