package vector

import (
	"iter"

	"github.com/trackerd/trackerd/internal/parallel"
)

// An Index finds the rows of a matrix that are close to a vector.
type Index struct {
	postings *Matrix
}

// NewIndex indexes the rows of m. Under each term it keeps only the rows in
// which that term is heaviest, at most depth of them, so that a search costs
// the same however many rows there are.
func NewIndex(m *Matrix, depth int) *Index {
	return &Index{m.Transpose().Heaviest(depth)}
}

// Search calls found for each row of queries, with its dot products with the
// indexed rows. The calls are concurrent, and dots is valid only during one.
func (x *Index) Search(queries *Matrix, found func(query int, dots Vector)) {
	parallel.Over(queries.Len(), 256, func(indexes iter.Seq[int]) {
		dots := NewSum(x.postings.Width)
		for q := range indexes {
			for _, c := range queries.Row(q) {
				dots.Add(x.postings.Row(int(c.Index)), c.Value)
			}
			found(q, dots.Take())
		}
	})
}
