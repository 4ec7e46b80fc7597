package vector

// Scatter writes the vector into a dense one, for many calls of Dot.
func (v Vector) Scatter(dense []float32) {
	for _, c := range v {
		dense[c.Index] = c.Value
	}
}

// Erase undoes Scatter, in time that does not depend on the width.
func (v Vector) Erase(dense []float32) {
	for _, c := range v {
		dense[c.Index] = 0
	}
}

// Dot returns the dot product with a dense vector.
func (v Vector) Dot(dense []float32) float32 {
	var dot float32
	for _, c := range v {
		dot += c.Value * dense[c.Index]
	}
	return dot
}
