// Package vector holds the sparse vectors that clustering works on.
package vector

import "slices"

// A Cell is one nonzero value of a vector.
type Cell struct {
	Index int32
	Value float32
}

// A Vector holds each index at most once, in any order.
type Vector []Cell

// A Matrix is a list of vectors in one flat array.
type Matrix struct {
	Width  int    // indexes lie below it
	Cells  []Cell // row after row
	starts []int32
}

// NewMatrix returns a matrix with no rows yet, and room for so many cells.
func NewMatrix(width, cells int) *Matrix {
	return &Matrix{Width: width, Cells: make([]Cell, 0, cells), starts: make([]int32, 1, 1+cells/8)}
}

// Len returns the number of rows.
func (m *Matrix) Len() int { return len(m.starts) - 1 }

// Row returns a row, which shares the matrix's memory.
func (m *Matrix) Row(i int) Vector { return m.Cells[m.starts[i]:m.starts[i+1]] }

// Append adds a copy of v as the last row.
func (m *Matrix) Append(v Vector) {
	m.Cells = append(m.Cells, v...)
	m.EndRow()
}

// EndRow makes a row of the cells appended to Cells since the last row.
func (m *Matrix) EndRow() { m.starts = append(m.starts, int32(len(m.Cells))) }

func (m *Matrix) cellsIn(rows []int32) int {
	cells := 0
	for _, i := range rows {
		cells += len(m.Row(int(i)))
	}
	return cells
}

// Pick returns the elements of all at the given places.
func Pick[T any](all []T, places []int32) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = all[place]
	}
	return picked
}

// Pick returns a matrix of the given rows.
func (m *Matrix) Pick(rows []int32) *Matrix {
	picked := NewMatrix(m.Width, m.cellsIn(rows))
	for _, i := range rows {
		picked.Append(m.Row(int(i)))
	}
	return picked
}

// Heaviest returns a matrix of the k heaviest cells of each row, which is m
// itself if no row has more.
func (m *Matrix) Heaviest(k int) *Matrix {
	cells, longest := 0, 0
	for i := range m.Len() {
		cells += min(len(m.Row(i)), k)
		longest = max(longest, len(m.Row(i)))
	}
	if longest <= k {
		return m
	}
	heaviest := NewMatrix(m.Width, cells+longest)
	for i := range m.Len() {
		start := len(heaviest.Cells)
		heaviest.Cells = append(heaviest.Cells, m.Row(i)...)
		heaviest.Cells = heaviest.Cells[:start+len(Vector(heaviest.Cells[start:]).Heaviest(k))]
		heaviest.EndRow()
	}
	return heaviest
}

// Transpose returns the columns as rows, each in order of index. For articles
// over terms, those are the terms' postings.
func (m *Matrix) Transpose() *Matrix {
	starts := make([]int32, m.Width+1)
	for _, c := range m.Cells {
		starts[c.Index+1]++
	}
	for i := range m.Width {
		starts[i+1] += starts[i]
	}
	cells, next := make([]Cell, len(m.Cells)), slices.Clone(starts)
	for i := range m.Len() {
		for _, c := range m.Row(i) {
			cells[next[c.Index]] = Cell{int32(i), c.Value}
			next[c.Index]++
		}
	}
	return &Matrix{Width: m.Len(), Cells: cells, starts: starts}
}

// Sums returns a row for each group of rows: their sum. For unit vectors, the
// dot product of two sums is the sum of the cosines between the two groups.
func (m *Matrix) Sums(groups [][]int32) *Matrix {
	cells := 0
	for _, group := range groups {
		cells += min(m.cellsIn(group), m.Width)
	}
	sums, sum := NewMatrix(m.Width, cells), NewSum(m.Width)
	for _, group := range groups {
		for _, i := range group {
			sum.Add(m.Row(int(i)), 1)
		}
		sums.Append(sum.Take())
	}
	return sums
}

// Centroids returns a row for each group of rows: their mean.
func (m *Matrix) Centroids(groups [][]int32) *Matrix {
	centroids := m.Sums(groups)
	for g, rows := range groups {
		centroids.Row(g).Scale(1 / float32(len(rows)))
	}
	return centroids
}
