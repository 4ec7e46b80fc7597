package story

import (
	"iter"
	"slices"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/window/vector"
)

// A search goes by a row's leading terms, since an article that has none of a
// story's is not about it. With these limits its cost is linear in the corpus.
const (
	leadingTerms = 6
	rowsPerTerm  = 12
)

// leading returns the leading terms of each row, and their postings.
func leading(rows *vector.Matrix) (terms, postings *vector.Matrix) {
	postings = rows.Heaviest(leadingTerms).Transpose().Heaviest(rowsPerTerm)
	return postings.Transpose(), postings
}

// A search compares rows with targets.
type search struct {
	rows, leading     *vector.Matrix
	targets, postings *vector.Matrix

	// least is the smallest dot product of interest to a row. A target is
	// measured in full if the row's leading terms alone give half of it.
	least func(row int) float32
}

// run returns each row's dot products with the targets that are close to it.
func (s search) run() []vector.Vector {
	found := make([]vector.Vector, s.rows.Len())
	parallel.Over(len(found), 64, func(indexes iter.Seq[int]) {
		sum, dense := vector.NewSum(s.targets.Len()), make([]float32, s.rows.Width)
		var dots vector.Vector
		for row := range indexes {
			for _, c := range s.leading.Row(row) {
				sum.Add(s.postings.Row(int(c.Index)), c.Value)
			}
			least := s.least(row)
			dots = dots[:0]
			s.rows.Row(row).Scatter(dense)
			for _, c := range sum.TakeAbove(least / 2) {
				if dot := s.targets.Row(int(c.Index)).Dot(dense); dot >= least {
					dots = append(dots, vector.Cell{Index: c.Index, Value: dot})
				}
			}
			s.rows.Row(row).Erase(dense)
			found[row] = slices.Clone(dots)
		}
	})
	return found
}

// knots ties together two rows that are each other's closest, and the rows
// whose closest is one of those two. Longer chains would join unrelated ends.
// Closeness is the dot product over both rows' scales, and must reach least.
// It returns, for each row, one row of its knot.
func knots(rows *vector.Matrix, scale func(row int) float32, leastScale, least float32) []int32 {
	terms, postings := leading(rows)
	closest := make([]int32, rows.Len())
	// Both sides show only their leading terms, so ask for less.
	leastDot := func(row int) float32 { return least * leastScale * scale(row) / 2 }
	for row, dots := range (search{rows, terms, rows, postings, leastDot}).run() {
		best := vector.Cell{Index: int32(row), Value: least * scale(row)}
		for _, c := range dots {
			if value := c.Value / scale(int(c.Index)); value > best.Value && int(c.Index) != row {
				best = vector.Cell{Index: c.Index, Value: value}
			}
		}
		closest[row] = best.Index
	}
	knot := make([]int32, len(closest))
	for row, a := range closest {
		if knot[row] = int32(row); closest[closest[a]] == a {
			knot[row] = min(a, closest[a])
		}
	}
	return knot
}
