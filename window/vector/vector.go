package vector

import (
	"cmp"
	"math"
	"slices"
)

// Square returns the vector's dot product with itself.
func (v Vector) Square() float32 {
	var sum float32
	for _, c := range v {
		sum += c.Value * c.Value
	}
	return sum
}

// Scale multiplies the vector in place.
func (v Vector) Scale(by float32) {
	for i := range v {
		v[i].Value *= by
	}
}

// Normalize scales the vector to length 1.
func (v Vector) Normalize() { v.Scale(1 / float32(math.Sqrt(float64(v.Square())))) }

// Sort puts the heaviest cells first, and of equal ones the lower index.
func (v Vector) Sort() {
	slices.SortFunc(v, func(a, b Cell) int { return cmp.Compare(b.rank(), a.rank()) })
}

// Heaviest returns the k cells that Sort would put first, in no set order.
// It moves them to the front of v, in linear time.
func (v Vector) Heaviest(k int) Vector {
	if len(v) <= k {
		return v
	}
	for lo, hi := 0, len(v)-1; lo < hi; {
		pivot, i, j := v[(lo+hi)/2].rank(), lo, hi
		for i <= j {
			for v[i].rank() > pivot {
				i++
			}
			for v[j].rank() < pivot {
				j--
			}
			if i <= j {
				v[i], v[j] = v[j], v[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			lo = i
		}
		if k < i {
			hi = j
		}
	}
	return v[:k]
}

// AppendHeaviest appends the k heaviest cells of v to dst, in their order in v.
func (v Vector) AppendHeaviest(dst Vector, k int) Vector {
	start := len(dst)
	if dst = append(dst, v...); len(v) <= k {
		return dst
	}
	least := uint64(math.MaxUint64)
	for _, c := range dst[start:].Heaviest(k) {
		least = min(least, c.rank())
	}
	dst = dst[:start]
	for _, c := range v {
		if c.rank() >= least {
			dst = append(dst, c)
		}
	}
	return dst
}

// rank orders cells in one comparison: positive floats sort as their bits do.
func (c Cell) rank() uint64 { return uint64(math.Float32bits(c.Value))<<32 | uint64(^uint32(c.Index)) }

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
		// Written so that the compiler needs no branch, which would be a coin toss.
		touched[n].Index = c.Index
		if math.Float32bits(values[c.Index]) == 0 {
			n++
		}
		values[c.Index] += c.Value * times
	}
	s.n = n
}

// At returns the sum so far at one index.
func (s *Sum) At(index int32) float32 { return s.values[index] }

// Dot returns the dot product of v and the sum so far.
func (s *Sum) Dot(v Vector) float32 { return v.Dot(s.values) }

// Take returns the sum, which is valid until the next Add, and starts afresh.
func (s *Sum) Take() Vector {
	sum := s.touched[:s.n]
	for i, c := range sum {
		sum[i].Value, s.values[c.Index] = s.values[c.Index], 0
	}
	s.n = 0
	return sum
}
