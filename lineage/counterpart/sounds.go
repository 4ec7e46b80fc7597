package counterpart

import (
	"slices"
	"strings"
	"unicode"

	"github.com/trackerd/trackerd/stream/lang"
)

// A sound is a key that terms of several languages may share.
type sound struct {
	key
	terms int   // that have it
	uses  []use // by the number of a language

	other float64 // scratch for Likeness
	taken bool    // scratch for profile
}

type key struct {
	kind kind
	text string
}

type kind int

const (
	long kind = iota
	short
	skeleton
	number
)

func (k key) weight() float64 {
	return [...]float64{long: longWeight, short: shortWeight, skeleton: skeletonWeight, number: numberWeight}[k.kind]
}

// A use is what one language has of a sound.
type use struct {
	articles int
	stories  []storyWeight // in no set order
}

type storyWeight struct {
	*story
	weight float64
}

// in returns a language's use of the sound.
func (s *sound) in(l *language) *use {
	for len(s.uses) <= l.number {
		s.uses = append(s.uses, use{})
	}
	return &s.uses[l.number]
}

// keysOf returns the keys of a term. Endings and vowels are what languages
// change most, so a word is known by its beginning and by its consonants.
func keysOf(term string) []key {
	if !strings.ContainsFunc(term, unicode.IsLetter) {
		return []key{{number, term}}
	}
	const vowels = "aeiou"
	said := lang.Sound(term)
	if stem := strings.TrimRight(said, vowels); len(stem) >= 3 {
		said = stem
	}
	letters := []rune(said)
	if len(letters) < 2 {
		return nil
	}
	keys := []key{
		{long, string(letters[:min(len(letters), longLetters)])},
		{short, string(letters[:min(len(letters), shortLetters)])},
	}
	consonants := slices.DeleteFunc(letters, func(r rune) bool { return strings.ContainsRune(vowels, r) })
	if len(consonants) >= skeletonLetters {
		keys = append(keys, key{skeleton, string(consonants[:skeletonLetters])})
	}
	return keys
}
