package stream

import (
	"math/bits"
	"unicode"
)

// A Gist is a sketch of an article's opening words, a bit for each. It tells
// an edit from another article that came under the same id or link.
type Gist [4]uint64

// Gist returns the sketch of the article's first words.
func (a *Article) Gist() Gist {
	const (
		words         = 32
		offset, prime = 2166136261, 16777619 // FNV-1a
		firstUnspaced = '\u2e80'             // from here on a character is a word
	)
	var g Gist
	hash, count := uint32(offset), 0
	for _, r := range a.Title + " " + a.Body[:min(len(a.Body), 32*words)] + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if inWord {
			hash = (hash ^ uint32(unicode.ToLower(r))) * prime
		}
		if hash != offset && (!inWord || r >= firstUnspaced) {
			bit := uint8(hash ^ hash>>8 ^ hash>>16)
			g[bit/64] |= 1 << (bit % 64)
			if hash, count = offset, count+1; count == words {
				break
			}
		}
	}
	return g
}

// Resembles reports whether most words of the shorter text are in the other.
func (g Gist) Resembles(other Gist) bool {
	var mine, theirs, both int
	for i := range g {
		mine += bits.OnesCount64(g[i])
		theirs += bits.OnesCount64(other[i])
		both += bits.OnesCount64(g[i] & other[i])
	}
	return 5*both >= 3*min(mine, theirs)
}
