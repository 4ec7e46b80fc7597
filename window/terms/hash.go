package terms

// Hash returns the FNV-1a hash of s, which is the same in every process.
func Hash(s string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}

// Mix returns a hash of the hashes a and b, in that order.
func Mix(a, b uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	h := ((a+1)*golden ^ b) * golden
	return h ^ h>>32
}
