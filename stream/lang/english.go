package lang

import (
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"
)

// englishEndings end every suffix that Snowball's English stemmer acts on.
var englishEndings = []string{"s", "e", "y", "i", "ed", "ing", "er", "or", "al", "ul", "ll", "ic", "ion", "ism", "ant", "ent"}

// stemEnglish spares the stemmer the third of all words, names above all, that
// it would give back as they are. It is slowest with those.
func stemEnglish(word string) string {
	mayChange := slices.ContainsFunc(englishEndings, func(ending string) bool { return strings.HasSuffix(word, ending) })
	if !mayChange && !strings.ContainsAny(word, "'’‘‛") {
		return word
	}
	return english.Stem(word, true)
}
