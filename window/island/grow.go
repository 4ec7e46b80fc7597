package island

import (
	"cmp"
	"slices"
)

// A growing island counts its documents only when it meets another, and only
// until there are more than Ts.
type growing struct {
	terms     []int32
	links     []int32 // indexes into Graph.Links
	documents []int32 // in order
	counted   int     // how many of links have their support in documents
	fixed     bool
	listed    bool
}

// A grower takes a graph's links from the strongest down.
type grower struct {
	*Graph
	variant Variant
	ts      int
	home    []*growing // by term
	closed  *growing   // the home of terms that are closed outside any island
	support []int32    // scratch
}

// grow returns the islands that hold a link, in order of their strongest.
func (g *Graph) grow(variant Variant, ts int) []*growing {
	r := grower{Graph: g, variant: variant, ts: ts, home: make([]*growing, g.postings.Len()), closed: &growing{fixed: true}}
	for n := range g.Links {
		r.take(int32(n))
	}
	var grown []*growing
	for _, l := range g.Links {
		if island := r.home[l.A]; len(island.links) > 0 && !island.listed {
			island.listed = true
			grown = append(grown, island)
		}
	}
	return grown
}

// take applies the paper's rules to the nth link.
func (r *grower) take(n int32) {
	l := r.Links[n]
	a, b := r.homeOf(l.A), r.homeOf(l.B)
	meet := a != nil && b != nil && a != b
	if a.isFixed() || b.isFixed() || meet && (r.isFull(a) || r.isFull(b)) {
		a, b = cmp.Or(a, r.closed), cmp.Or(b, r.closed)
		r.home[l.A], r.home[l.B] = a, b
		a.fixed, b.fixed = true, true
		return
	}
	island := cmp.Or(a, b)
	if meet {
		island = r.join(a, b)
	} else if island == nil {
		island = &growing{}
	}
	for _, term := range [...]int32{l.A, l.B} {
		if r.home[term] == nil {
			r.home[term] = island
			island.terms = append(island.terms, term)
		}
	}
	island.links = append(island.links, n)
}

// homeOf returns a term's island, or nil. In variant N every term starts with one.
func (r *grower) homeOf(term int32) *growing {
	if r.home[term] == nil && r.variant == N {
		documents := r.postings.Row(int(term)).Indexes()
		r.home[term] = &growing{terms: []int32{term}, documents: documents, fixed: len(documents) >= r.ts}
	}
	return r.home[term]
}

func (island *growing) isFixed() bool { return island != nil && island.fixed }

// isFull reports whether an island holds more than ts documents.
func (r *grower) isFull(island *growing) bool {
	for ; r.variant == L && island.counted < len(island.links) && len(island.documents) <= r.ts; island.counted++ {
		r.support = r.Support(r.support[:0], r.Links[island.links[island.counted]])
		island.documents = include(island.documents, r.support, r.ts+1)
	}
	return len(island.documents) > r.ts
}

// join makes one island of two that are not full.
func (r *grower) join(a, b *growing) *growing {
	if len(a.terms) < len(b.terms) {
		a, b = b, a
	}
	for _, term := range b.terms {
		r.home[term] = a
	}
	a.terms = append(a.terms, b.terms...)
	a.links = append(a.links, b.links...)
	a.documents = include(a.documents, b.documents, r.postings.Width)
	a.counted = len(a.links)
	return a
}

// include adds documents to a sorted set, until it holds limit of them. Most
// links bring a large island nothing new, and then cost it no more than a search.
func include(set, documents []int32, limit int) []int32 {
	for _, d := range documents {
		if at, found := slices.BinarySearch(set, d); !found {
			set = slices.Insert(set, at, d)
			if len(set) >= limit {
				break
			}
		}
	}
	return set
}
