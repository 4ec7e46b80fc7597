package rubric

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/trackerd/trackerd/window/vector"
)

// reduce returns the articles' unit vectors, without the terms that r drops.
func reduce(counts *vector.Matrix, r Reduction) *vector.Matrix {
	frequencies := counts.Frequencies()
	idf := vector.IDF(frequencies, counts.Len())
	if r == Forced || r == Selective {
		counts = dropCommonAndLight(counts, frequencies, counts.Weigh(idf))
	}
	if r == Selective {
		counts = dropCollinear(counts, components(counts.Weigh(idf), relatedCosine))
	}
	return counts.Weigh(idf)
}

// dropCommonAndLight drops the commonest terms, and then each row's lightest.
func dropCommonAndLight(counts *vector.Matrix, frequencies []int32, weights *vector.Matrix) *vector.Matrix {
	kept := vector.NewMatrix(counts.Width, len(counts.Cells)/2)
	count := make([]float32, counts.Width)
	for i := range counts.Len() {
		for _, c := range counts.Row(i) {
			count[c.Index] = c.Value
		}
		row := slices.DeleteFunc(weights.Row(i), func(c vector.Cell) bool {
			return float64(frequencies[c.Index]) > commonShare*float64(counts.Len())
		})
		for _, c := range row.Heaviest(len(row) - int(lightShare*float64(len(row)))) {
			kept.Cells = append(kept.Cells, vector.Cell{Index: c.Index, Value: count[c.Index]})
		}
		kept.EndRow()
	}
	return kept
}

// dropCollinear drops from each group of two or more rows the terms whose
// weights over those rows are a multiple of another term's.
func dropCollinear(counts *vector.Matrix, groups [][]int32) *vector.Matrix {
	rows := make([]vector.Vector, counts.Len())
	for _, members := range groups {
		if len(members) == 1 {
			rows[members[0]] = counts.Row(int(members[0]))
			continue
		}
		columns := map[int32]vector.Vector{}
		for _, row := range members {
			for _, c := range counts.Row(int(row)) {
				columns[c.Index] = append(columns[c.Index], vector.Cell{Index: row, Value: c.Value})
			}
		}
		directions, sharers := make(map[int32]string, len(columns)), map[string]int{}
		for term, column := range columns {
			directions[term] = direction(column)
			sharers[directions[term]]++
		}
		for _, row := range members {
			rows[row] = slices.DeleteFunc(slices.Clone(counts.Row(int(row))), func(c vector.Cell) bool { return sharers[directions[c.Index]] > 1 })
		}
	}
	kept := vector.NewMatrix(counts.Width, len(counts.Cells))
	for _, row := range rows {
		kept.Append(row)
	}
	return kept
}

// direction returns a key that collinear terms share. A term's IDF and a row's
// length only scale the weights, so the counts decide, free of their rounding.
func direction(counts vector.Vector) string {
	var key []byte
	for _, c := range counts {
		key = binary.LittleEndian.AppendUint32(key, uint32(c.Index))
		key = binary.LittleEndian.AppendUint32(key, math.Float32bits(vector.Damp(c.Value)/vector.Damp(counts[0].Value)))
	}
	return string(key)
}
