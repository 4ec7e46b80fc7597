package lang

import (
	"embed"
	"slices"
	"strings"
)

// A Role is what a word's own form tells of its part in a sentence.
type Role uint8

// The roles. Most words have none.
const (
	Article       Role = iota + 1 // a noun follows
	Preposition                   // a noun follows, and may not be in its base form
	Auxiliary                     // a verb follows
	Personal                      // by it the writer is "we", or the reader "you"
	BackReference                 // it stands for something that was named before
	Imperative                    // at the start of a sentence, it asks the reader to do something
	Capitalised                   // a stop word that has a capital anywhere, as a weekday does
	Verb                          // or an adverb; it is no part of a noun phrase, unless as a name
	Adjective                     // its noun may be yet to come
	Oblique                       // it is in another case than its base form
	Attribute                     // it is both: an adjective in such a case
	Possessive                    // a noun follows; no file lists these, since an apostrophe marks them
)

// IsFunction reports whether a word in the role has no meaning of its own.
func (r Role) IsFunction() bool { return Article <= r && r <= BackReference }

// IsAdjective reports whether a noun may have to follow.
func (r Role) IsAdjective() bool { return r == Adjective || r == Attribute }

// IsOblique reports whether a word is not in its base form.
func (r Role) IsOblique() bool { return r == Oblique || r == Attribute }

var roleNames = []string{
	"none:", "article:", "preposition:", "auxiliary:", "personal:", "back-reference:", "imperative:",
	"capitalised:", "verb:", "adjective:", "oblique:", "attribute:",
}

// grammarFiles holds each language's words after the names of their roles. One
// that begins with a hyphen is an ending, and a word's longest ending decides.
//
//go:embed grammar/*.txt
var grammarFiles embed.FS

// An ending has at most longestEnding bytes, and follows at least shortestRoot.
const longestEnding, shortestRoot = 10, 3

type grammar struct {
	words, endings map[string]Role
	cases          bool
}

func newGrammar(code string) grammar {
	g := grammar{map[string]Role{}, map[string]Role{}, slices.Contains([]string{"cs", "hr", "pl", "ru", "sk", "sr", "uk"}, code)}
	text, _ := grammarFiles.ReadFile("grammar/" + code + ".txt") // no file, no roles
	var role Role
	for word := range strings.FieldsSeq(string(text)) {
		if named := slices.Index(roleNames, word); named >= 0 {
			role = Role(named)
		} else if ending, ok := strings.CutPrefix(word, "-"); ok {
			g.endings[ending] = role
		} else {
			g.words[word] = role
		}
	}
	return g
}

// Role returns the role of a lower-case word.
func (g *grammar) Role(word string) Role {
	if role, ok := g.words[word]; ok {
		return role
	}
	for i := max(shortestRoot, len(word)-longestEnding); i < len(word); i++ {
		if role, ok := g.endings[word[i:]]; ok {
			return role
		}
	}
	return 0
}

// HasCases reports whether a noun's ending depends on its part in a sentence.
func (g *grammar) HasCases() bool { return g.cases }
