package rubric

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/trackerd/trackerd/window/vector"
)

// matrix returns the rows without their zeros.
func matrix(rows ...[]float32) *vector.Matrix {
	m := vector.NewMatrix(len(rows[0]), 0)
	for _, row := range rows {
		for i, v := range row {
			if v != 0 {
				m.Cells = append(m.Cells, vector.Cell{Index: int32(i), Value: v})
			}
		}
		m.EndRow()
	}
	return m
}

func TestCentroidsKeepOneArticleFromBridgingTwoClusters(t *testing.T) {
	oil, cup := "oil opec barrel output", "cup final goal keeper"
	articles := texts(oil, oil, oil+" sponsor", cup+" sponsor", cup, cup)
	for kind, want := range map[Layers]string{Plain: "abcdef(abc def)", Centroid: "abc def"} {
		if got := outline(build(t, articles, Settings{Pretokenized: true, Thresholds: []float64{0.6, 0.2}, Layers: kind})); got != want {
			t.Errorf("%s layers gave %q, want %q", kind, got, want)
		}
	}
}

func TestComponentsEqualThoseOfAllPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	rows := make([][]float32, 300)
	for i := range rows {
		rows[i] = make([]float32, 80)
		for range 4 {
			rows[i][random.IntN(80)] = float32(1 + random.IntN(5))
		}
	}
	vectors := matrix(rows...).Weigh(slices.Repeat([]float32{1}, 80))
	for _, threshold := range []float64{0.57, 0.63, 0.71} {
		least := upTo(len(rows)) // of each row's component
		for a := range rows {
			dense := make([]float32, 80)
			vectors.Row(a).Scatter(dense)
			for b := range a {
				if keep, drop := min(least[a], least[b]), max(least[a], least[b]); float64(vectors.Row(b).Dot(dense)) >= threshold {
					for i := range least {
						if least[i] == drop {
							least[i] = keep
						}
					}
				}
			}
		}
		want, got := map[int32][]int32{}, map[int32][]int32{}
		for row, l := range least {
			want[l] = append(want[l], int32(row))
		}
		for _, members := range components(vectors, threshold) {
			got[members[0]] = members
		}
		if len(want) == 1 || len(want) == len(rows) || !maps.EqualFunc(got, want, slices.Equal) {
			t.Errorf("at %v: %d components, want %d", threshold, len(got), len(want))
		}
	}
}

func termsOf(m *vector.Matrix) [][]int32 {
	rows := make([][]int32, m.Len())
	for i := range rows {
		rows[i] = slices.Sorted(slices.Values(m.Row(i).Indexes()))
	}
	return rows
}

func TestForcedReductionDropsCommonThenLightTerms(t *testing.T) {
	counts := matrix(
		[]float32{9, 1, 5, 2, 4, 3, 0, 0},
		[]float32{9, 0, 0, 0, 0, 0, 1, 0},
		[]float32{9, 0, 0, 0, 0, 0, 0, 1},
	)
	if got, want := termsOf(reduce(counts, Forced)), [][]int32{{2, 4}, {6}, {7}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSelectiveReductionDropsCollinearTermsWithinAGroup(t *testing.T) {
	// In the first two rows, term 0 is collinear with 1, and 3 with 4.
	counts := matrix(
		[]float32{1, 3, 1, 1, 2, 0},
		[]float32{1, 3, 2, 0, 0, 1},
		[]float32{1, 1, 0, 0, 0, 0},
	)
	if got, want := termsOf(dropCollinear(counts, [][]int32{{0, 1}, {2}})), [][]int32{{2}, {2, 5}, {0, 1}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
