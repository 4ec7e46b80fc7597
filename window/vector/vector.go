package vector

import (
	"cmp"
	"math"
	"math/bits"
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
	for rest, wanted := v, k; wanted > 0 && wanted < len(rest); {
		last := len(rest) - 1
		rest[last/2], rest[last] = rest[last], rest[last/2]
		pivot, heavier := rest[last].rank(), 0
		for i, c := range rest[:last] {
			// Swapping every cell costs less than a branch that is a coin toss.
			rest[i], rest[heavier] = rest[heavier], c
			_, borrow := bits.Sub64(pivot, c.rank(), 0)
			heavier += int(borrow)
		}
		rest[heavier], rest[last] = rest[last], rest[heavier]
		if heavier >= wanted {
			rest = rest[:heavier]
		} else {
			rest = rest[heavier+1:]
			wanted -= heavier + 1
		}
	}
	return v[:k]
}

// Top returns the indexes of the k heaviest cells, heaviest first. It reorders v.
func (v Vector) Top(k int) []int32 {
	v = v.Heaviest(k)
	v.Sort()
	return v.Indexes()
}

// Indexes returns the index of each cell.
func (v Vector) Indexes() []int32 {
	indexes := make([]int32, len(v))
	for i, c := range v {
		indexes[i] = c.Index
	}
	return indexes
}

// AppendHeaviest appends the k heaviest cells of v to dst, in their order in v.
func (v Vector) AppendHeaviest(dst Vector, k int) Vector {
	start := len(dst)
	dst = append(dst, v...)
	if len(v) <= k {
		return dst
	}
	least := uint64(math.MaxUint64)
	for _, c := range dst[start:].Heaviest(k) {
		least = min(least, c.rank())
	}
	for _, c := range v {
		dst[start] = c
		if c.rank() >= least {
			start++
		}
	}
	return dst[:start]
}

// rank orders cells in one comparison: positive floats sort as their bits do.
func (c Cell) rank() uint64 { return uint64(math.Float32bits(c.Value))<<32 | uint64(^uint32(c.Index)) }
