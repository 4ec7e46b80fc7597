package lineage

import (
	"cmp"
	"slices"
)

// A profile is some weighted keys, the heaviest first. Weights are whole
// numbers, so that their sums are the same in any order.
type profile[K comparable] []weighted[K]

type weighted[K comparable] struct {
	Key    K     `json:"k"`
	Weight int64 `json:"w"`
}

// plus returns the heaviest of two profiles together.
func (p profile[K]) plus(q profile[K], most int) profile[K] {
	sum := append(make(profile[K], 0, len(p)+len(q)), p...)
	for _, w := range q {
		if at := slices.IndexFunc(sum, func(other weighted[K]) bool { return other.Key == w.Key }); at >= 0 {
			sum[at].Weight += w.Weight
		} else {
			sum = append(sum, w)
		}
	}
	slices.SortStableFunc(sum, func(a, b weighted[K]) int { return cmp.Compare(b.Weight, a.Weight) })
	return sum[:min(len(sum), most)]
}

// scaled returns a faded profile, without the keys that have faded away.
func (p profile[K]) scaled(fade float64) (faded profile[K]) {
	for _, w := range p {
		if weight := int64(float64(w.Weight) * fade); weight > 0 {
			faded = append(faded, weighted[K]{w.Key, weight})
		}
	}
	return faded
}

// squaredNorm returns the profile's dot product with itself.
func (p profile[K]) squaredNorm() (square float64) {
	for _, w := range p {
		square += float64(w.Weight) * float64(w.Weight)
	}
	return square
}
