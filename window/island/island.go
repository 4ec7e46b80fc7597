// Package island finds the significant links between terms, and grows islands
// from them, as Kiselev, Pivovarov and Shmulevich describe.
package island

import (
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

// Islands grows the islands that hold a link, in order of their strongest.
// Two islands join unless one of them holds more than ts documents.
func (g *Graph) Islands(variant Variant, ts int) []Island {
	grown := g.grow(variant, ts)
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
