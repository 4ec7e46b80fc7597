// Package lang detects a text's language, and knows its stop words and stems.
package lang

import (
	"embed"
	"strings"
	"sync"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/turkish"
	"github.com/kljensen/snowball/french"
	"github.com/kljensen/snowball/hungarian"
	"github.com/kljensen/snowball/norwegian"
	"github.com/kljensen/snowball/spanish"
	"github.com/kljensen/snowball/swedish"
)

// stopFiles holds each language's stop words: function words, reporting verbs
// and weekdays, but nothing that a story could be about. A file's first
// paragraph has the words that tell most about the language, and count double in
// Detect: "und" is there, but "die" and "war", which are English too, are not.
//
//go:embed stop/*.txt
var stopFiles embed.FS

// A Language turns lower-case words into terms. It is safe for concurrent use.
type Language struct {
	grammar
	stop     map[string]struct{}
	stem     func(string) string
	elision  bool
	japanese bool
}

var languages sync.Map // code → *Language

// For returns the language with an ISO 639-1 code. One that is not known has no
// stop words, and leaves words as they are.
func For(code string) *Language {
	if l, ok := languages.Load(code); ok {
		return l.(*Language)
	}
	text, _ := stopFiles.ReadFile("stop/" + code + ".txt") // no file, no stop words
	words := strings.Fields(string(text))
	l := &Language{
		grammar:  newGrammar(code),
		stop:     make(map[string]struct{}, len(words)),
		stem:     stemmer(code),
		elision:  code == "fr" || code == "it" || code == "ca",
		japanese: code == "ja",
	}
	for _, word := range words {
		l.stop[word] = struct{}{}
	}
	languages.Store(code, l)
	return l
}

// Stop reports whether a lower-case word says nothing about a text's subject.
func (l *Language) Stop(word string) bool {
	_, ok := l.stop[l.withoutElision(word)]
	return ok || l.japanese && strings.ContainsFunc(word, isHiragana)
}

// isHiragana marks a pair of Japanese characters as grammar: particles and
// endings are written in hiragana, and names and nouns seldom are.
func isHiragana(r rune) bool { return unicode.Is(unicode.Hiragana, r) }

// Stem returns the key that the forms of a lower-case word share.
func (l *Language) Stem(word string) string {
	if stem := l.stem(l.withoutElision(word)); stem != "" {
		return stem
	}
	return word
}

// withoutElision removes an elided article or preposition, as in "l'europe".
func (l *Language) withoutElision(word string) string {
	if l.elision {
		if head, rest, ok := strings.Cut(word, "'"); ok && rest != "" {
			if _, elided := l.stop[head]; elided {
				return rest
			}
		}
	}
	return word
}

func stemmer(code string) func(string) string {
	switch code {
	case "en":
		return snowballStemmer(english.Stem) // kljensen's gives the same stems of news, more slowly
	case "ru":
		return snowballStemmer(russian.Stem) // kljensen's takes seven times as long
	case "es":
		return kljensenStemmer(spanish.Stem)
	case "fr":
		return kljensenStemmer(french.Stem)
	case "hu":
		return kljensenStemmer(hungarian.Stem)
	case "no":
		return kljensenStemmer(norwegian.Stem)
	case "sv":
		return kljensenStemmer(swedish.Stem)
	case "ar":
		return snowballStemmer(arabic.Stem)
	case "da":
		return snowballStemmer(danish.Stem)
	case "de":
		return snowballStemmer(german.Stem)
	case "fi":
		return snowballStemmer(finnish.Stem)
	case "it":
		return snowballStemmer(italian.Stem)
	case "nl":
		return snowballStemmer(dutch.Stem)
	case "pt":
		return snowballStemmer(portuguese.Stem)
	case "ro":
		return snowballStemmer(romanian.Stem)
	case "tr":
		return snowballStemmer(turkish.Stem)
	}
	if list, ok := inflections[code]; ok {
		return endingStemmer(list)
	}
	return func(word string) string { return word }
}

// kljensenStemmer adapts a kljensen stemmer, overriding its own list of stop words.
func kljensenStemmer(stem func(word string, stemStopWords bool) string) func(string) string {
	return func(word string) string { return stem(word, true) }
}

// snowballStemmer adapts a stemmer made by the Snowball compiler.
func snowballStemmer(stem func(*snowballstem.Env) bool) func(string) string {
	return func(word string) string {
		env := snowballstem.NewEnv(word)
		stem(env)
		return env.Current()
	}
}
