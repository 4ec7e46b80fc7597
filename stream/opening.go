package stream

import (
	"math/bits"
	"unicode"
)

// OpeningWords is the set of an article's first words, hashed to a bit each. It
// tells an edit from another article that came under the same id or link. The
// hash is part of the stored format.
type OpeningWords [4]uint64

// OpeningWords returns the set of the article's first words.
func (a *Article) OpeningWords() OpeningWords {
	const (
		emptyHash, prime = 2166136261, 16777619 // FNV-1a, over characters
		firstUnspaced    = '\u2e80'             // from here on, each character is a word
		bytesPerWord     = 32                   // at most
	)
	var set OpeningWords
	hash := uint32(emptyHash)
	count := 0
	for _, r := range a.Title + " " + a.Body[:min(len(a.Body), bytesPerWord*openingWordCount)] + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if inWord {
			hash = (hash ^ uint32(unicode.ToLower(r))) * prime
		}
		if hash != emptyHash && (!inWord || r >= firstUnspaced) {
			bit := uint8(hash ^ hash>>8 ^ hash>>16)
			set[bit/64] |= 1 << (bit % 64)
			hash = emptyHash
			count++
		}
		if count == openingWordCount {
			break
		}
	}
	return set
}

// Resembles reports whether most words of the shorter text are in the other.
func (w OpeningWords) Resembles(other OpeningWords) bool {
	var mine, theirs, both int
	for i := range w {
		mine += bits.OnesCount64(w[i])
		theirs += bits.OnesCount64(other[i])
		both += bits.OnesCount64(w[i] & other[i])
	}
	return 100*both >= editSharePercent*min(mine, theirs)
}
