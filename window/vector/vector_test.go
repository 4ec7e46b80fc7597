package vector

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestHeaviestAgreesWithSort(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		v := make(Vector, dice.IntN(40))
		for i := range v {
			v[i] = Cell{int32(i), float32(1 + dice.IntN(6))} // with many ties
		}
		k := 1 + dice.IntN(30)
		want := slices.Clone(v)
		want.Sort()
		want = want[:min(k, len(v))]

		inOrder := v.AppendHeaviest(nil, k)
		if !slices.IsSortedFunc(inOrder, func(a, b Cell) int { return int(a.Index - b.Index) }) {
			t.Fatalf("AppendHeaviest reordered its cells: %v", inOrder)
		}
		for _, got := range []Vector{inOrder, v.Heaviest(k)} {
			got.Sort()
			if !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	}
}

func matrix(rows ...Vector) *Matrix {
	m := NewMatrix(3, 0)
	for _, row := range rows {
		m.Append(row)
	}
	return m
}

func TestMatrix(t *testing.T) {
	m := matrix(Vector{{2, 1}, {0, 2}}, nil, Vector{{2, 3}})
	for name, c := range map[string]struct{ got, want *Matrix }{
		"Transpose": {m.Transpose(), matrix(Vector{{0, 2}}, nil, Vector{{0, 1}, {2, 3}})},
		"Centroids": {m.Centroids([][]int32{{0, 2}}), matrix(Vector{{2, 2}, {0, 1}})},
		"Heaviest":  {m.Heaviest(1), matrix(Vector{{0, 2}}, nil, Vector{{2, 3}})},
		"Pick":      {m.Pick([]int32{2}), matrix(Vector{{2, 3}})},
	} {
		if !slices.Equal(c.got.Cells, c.want.Cells) || !slices.Equal(c.got.starts, c.want.starts) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}
