package vector

import "math"

// Frequencies returns, for each index, the number of rows that hold it.
func (m *Matrix) Frequencies() []int32 {
	frequencies := make([]int32, m.Width)
	for _, c := range m.Cells {
		frequencies[c.Index]++
	}
	return frequencies
}

// IDF returns each term's inverse document frequency, which is always positive.
func IDF(frequencies []int32, documents int) []float32 {
	idf := make([]float32, len(frequencies))
	for t, df := range frequencies {
		idf[t] = float32(math.Log(float64(documents+1) / (float64(df) + 0.5)))
	}
	return idf
}

// Damp returns 1 + ln(count), the weight of a term that is used count times.
func Damp(count float32) float32 {
	if count == 1 {
		return 1
	}
	return 1 + float32(math.Log(float64(count)))
}

// Weigh returns the unit TF-IDF vectors of rows of term counts.
func (m *Matrix) Weigh(idf []float32) *Matrix {
	weights := NewMatrix(m.Width, len(m.Cells))
	for i := range m.Len() {
		for _, c := range m.Row(i) {
			weights.Cells = append(weights.Cells, Cell{c.Index, Damp(c.Value) * idf[c.Index]})
		}
		weights.EndRow()
		weights.Row(i).Normalize()
	}
	return weights
}
