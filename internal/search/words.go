package search

import (
	"cmp"
	"hash/maphash"
	"iter"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/trackerd/trackerd/stream/lang"
)

// The stored index holds what this file makes of a text. See TestTheIndexStaysAsStored.

// longestTerm is how many bytes of a word, a source or a language tell it apart.
const longestTerm = 128

func truncate(s string) string { return s[:min(len(s), longestTerm)] }

// spellings yields the words of a text as they are written, less a possessive
// ending. In a script without spaces each character is a word, and so a longer
// word is found as a phrase.
func spellings(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			n := wordLength(text)
			if n == 0 {
				r, size := utf8.DecodeRuneInString(text)
				if !unspaced(r) {
					text = text[size:]
					continue
				}
				n = size
			}
			if !yield(truncate(text[:n])) {
				return
			}
			text = text[n+suffixLength(text[n:], 's'):]
		}
	}
}

// wordLength returns the length of the word that starts text, or 0. Numbers
// (6.1) and initials (U.S) keep their marks. An apostrophe ends a Latin word, as
// in "l'Europe", but "won't" is not "won".
func wordLength(text string) int {
	end := runLength(text)
	for run := end; run > 0 && end < len(text) && text[end] != ' '; {
		mark, size := utf8.DecodeRuneInString(text[end:])
		rest := text[end+size:]
		next := runLength(rest)
		if next == 0 {
			break
		}
		last, _ := utf8.DecodeLastRuneInString(text[:end])
		numeric := (mark == '.' || mark == ',') && unicode.IsDigit(last) && '0' <= rest[0] && rest[0] <= '9'
		initials := mark == '.' && run == 1 && next == 1
		inner := isApostrophe(mark) && (unicode.Is(unicode.Cyrillic, last) || suffixLength(text[end:], 't') > 0)
		if !numeric && !initials && !inner {
			break
		}
		end, run = end+size+next, next
	}
	return end
}

// suffixLength returns the length of an apostrophe and a lone letter that start text, or 0.
func suffixLength(text string, letter byte) int {
	mark, size := utf8.DecodeRuneInString(text)
	if isApostrophe(mark) && runLength(text[size:]) == 1 && text[size]|0x20 == letter {
		return size + 1
	}
	return 0
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' }

// runLength returns the length of the run of letters and digits that starts text.
func runLength(text string) int {
	for i, r := range text {
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z', '0' <= r && r <= '9', 'А' <= r && r <= 'я':
		case r < utf8.RuneSelf, unspaced(r):
			return i
		case unicode.IsLetter(r), unicode.IsDigit(r):
		case i == 0, !unicode.IsMark(r) && r != softHyphen:
			return i
		}
	}
	return len(text)
}

const softHyphen = '\u00ad'

// unspaced reports whether r is of a script in which spaces do not mark a word's
// end. Korean has spaces, but joins its particles to the word before.
func unspaced(r rune) bool {
	return r >= 'ก' && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// lower returns a spelling as the stemmers expect it.
func lower(spelling string) string {
	initials := len(spelling) > 1 && spelling[1] == '.' && spelling[0] > '9'
	return strings.Map(func(r rune) rune {
		switch {
		case r == 'ё':
			return 'е'
		case isApostrophe(r), r == 'ʼ':
			return '\''
		case r == softHyphen, r == '.' && initials, r > unicode.MaxLatin1 && unicode.Is(unicode.Variation_Selector, r):
			return -1
		}
		return r
	}, strings.ToLower(norm.NFKC.String(spelling)))
}

// respelled has the letters that Unicode does not take for another with an accent.
var respelled = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ",
	"и\u0306", "й") // a letter of its own, unlike ё

// withoutAccents removes the accents of a lower-case word, and the vowel points of Hebrew and Arabic.
func withoutAccents(word string) string {
	if utf8.RuneCountInString(word) == len(word) {
		return word
	}
	return strings.Map(func(r rune) rune {
		if r < 0x700 && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, respelled.Replace(norm.NFD.String(word)))
}

// A word is a spelling in some language, without its letter case and accents.
type word struct {
	language, spelling string
	plain, stem        string
}

// formOf reports whether two words are forms of one. A stemmer may cut the base
// form shorter than the others (Иран, Ирана), so a word counts as its own stem too.
func (w *word) formOf(other *word) bool {
	return w.plain == other.plain || w.stem == other.stem || w.plain == other.stem || w.stem == other.plain
}

// recentWords saves stemming a word again. Each slot has the last that hashed to it.
var (
	recentWords [1 << 16]atomic.Pointer[word]
	wordSeed    = maphash.MakeSeed()
)

func newWord(language, spelling string) *word {
	hash := maphash.String(wordSeed, spelling) + maphash.String(wordSeed, language)
	slot := &recentWords[hash%uint64(len(recentWords))]
	if w := slot.Load(); w != nil && w.spelling == spelling && w.language == language {
		return w
	}
	w := &word{language: strings.Clone(language), spelling: strings.Clone(spelling)} // so as not to hold on to the text
	low := lower(w.spelling)
	w.plain = cmp.Or(withoutAccents(low), low) // a few letters are nothing but an accent
	w.stem = cmp.Or(withoutAccents(lang.For(w.language).Stem(low)), w.plain)
	slot.Store(w)
	return w
}

// plainWords returns the words of a text without their letter case and accents.
func plainWords(text string) (words []string) {
	for spelling := range spellings(text) {
		words = append(words, newWord("", spelling).plain)
	}
	return words
}
