package vector

import "math"

// A Sum adds up vectors of positive values, in time linear in their cells.
type Sum struct {
	values  []float32
	touched []Cell
	n       int
}

// NewSum returns an empty sum for indexes below width.
func NewSum(width int) *Sum {
	return &Sum{values: make([]float32, width), touched: make([]Cell, width+1)}
}

// Add adds v, so many times.
func (s *Sum) Add(v Vector, times float32) {
	values, touched, n := s.values, s.touched, s.n
	for _, c := range v {
		// Written so that the compiler needs no branch, which would often be mispredicted.
		touched[n].Index = c.Index
		if math.Float32bits(values[c.Index]) == 0 {
			n++
		}
		values[c.Index] += c.Value * times
	}
	s.n = n
}

// Take returns the sum, which is valid until the next Add, and starts afresh.
func (s *Sum) Take() Vector {
	sum, n := s.touched[:s.n], 0
	for _, c := range sum {
		c.Value = s.values[c.Index]
		s.values[c.Index] = 0
		sum[n] = c
		if math.Float32bits(c.Value) != 0 {
			n++
		}
	}
	s.n = 0
	return sum[:n]
}
