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
	all := Log(documents + 1)
	for t, df := range frequencies {
		// It is of df + ½. Among a million documents, rounding could lose the half.
		idf[t] = max(all+math.Ln2-Log(2*int(df)+1), 1e-6)
	}
	return idf
}

// Damp returns 1 + ln(count), the weight of a term that is used count times.
func Damp(count float32) float32 { return 1 + Log(int(count)) }

var smallLogs = func() (logs [256]float32) {
	for n := range logs {
		logs[n] = largeLog(n)
	}
	return logs
}()

// Log returns ln n, quickly for the small numbers that most counts are.
func Log(n int) float32 {
	if n < len(smallLogs) {
		return smallLogs[n]
	}
	return largeLog(n)
}

func largeLog(n int) float32 { return float32(math.Log(float64(n))) }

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
