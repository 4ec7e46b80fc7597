package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/stream/lang"
)

// noTerm is the term of a stop word, a single letter or an unwanted number.
const noTerm = -1

// A vocabulary holds one language's words as they were written, and their
// stems. Its numbering depends on history, so no result may depend on it.
type vocabulary struct {
	language      *lang.Language
	verbatim      bool           // pretokenized: every word is its own term
	numbers       bool           // numbers are terms
	letters       int            // the most of a stem that makes a term; 0 takes all
	vocabularySet *vocabularySet // that it is part of
	spellings     table
	words         []word // by the number of their spelling
	stems         table  // a term is the number of its stem
	numeric       []bool // by term: whether it is a number
}

type word struct {
	hash    uint64 // the same for every letter case
	stem    uint64 // a hash of the whole stem
	term    int32
	role    lang.Role
	capital bool
	acronym bool // a stop word in capitals, such as US or WHO: a term, unless the whole text is in capitals
	number  bool
}

// term returns the term that t stands for, or noTerm.
func (v *vocabulary) term(t token) int32 {
	w := &v.words[t.word()]
	if t&omitted != 0 || w.acronym && t&allCapitals != 0 {
		return noTerm
	}
	return w.term
}

// scanWith returns the scanner's method for this vocabulary's texts.
func (v *vocabulary) scanWith(s *scanner) func(string) {
	if v.verbatim {
		return s.fields
	}
	return s.prose
}

// defineWords makes words of the spellings that have been added since its last call.
func (v *vocabulary) defineWords() {
	spellings := v.spellings.strings[len(v.words):]
	v.words = append(v.words, make([]word, len(spellings))...)
	words, stems := v.words[len(v.words)-len(spellings):], make([]string, len(spellings))
	parallel.Each(len(spellings), 64, func(i int) { words[i], stems[i] = v.analyze(spellings[i]) })
	for i, stem := range stems {
		words[i].term = noTerm
		if stem != "" {
			words[i].term, words[i].stem = v.stems.number(v.cut(words[i], stem)), Hash(stem)
		}
		if len(v.numeric) < len(v.stems.strings) {
			v.numeric = append(v.numeric, words[i].number)
		}
	}
}

// analyze returns a spelling's traits, and its stem if it is a term.
func (v *vocabulary) analyze(spelling string) (word, string) {
	if v.verbatim {
		return word{}, spelling
	}
	lower := strings.ToLower(spelling)
	plain := strings.Map(normalizeRune, norm.NFC.String(trimPossessive(lower)))
	w := word{hash: Hash(plain), capital: lower != spelling, number: !strings.ContainsFunc(plain, unicode.IsLetter)}
	w.role = v.language.Role(plain)
	if trimPossessive(lower) != lower && !v.language.Stop(plain) {
		w.role = lang.Possessive
	}
	switch {
	case w.number && v.numbers:
		return w, plain
	case w.number, utf8.RuneCountInString(plain) < 2:
		return w, ""
	case v.language.Stop(plain):
		bare := trimPossessive(spelling)
		w.acronym = len(plain) <= 3 && bare == strings.ToUpper(bare)
		if w.acronym {
			return w, plain
		}
		return w, ""
	}
	return w, v.language.Stem(plain)
}

// cut returns the first letters of a word's stem, if the vocabulary keeps no more.
func (v *vocabulary) cut(w word, stem string) string {
	if v.letters == 0 || v.verbatim || w.number {
		return stem
	}
	letters := 0
	for i := range stem {
		if letters == v.letters {
			return stem[:i]
		}
		letters++
	}
	return stem
}

// normalizeRune evens out spellings that mean the same: ё and е, U.S and US.
func normalizeRune(r rune) rune {
	switch r {
	case 'ё':
		return 'е'
	case '’':
		return '\''
	case '.', ',':
		return -1
	}
	return r
}

func trimPossessive(word string) string {
	if i := len(word) - 1; i > 0 && word[i]|0x20 == 's' {
		if mark, size := utf8.DecodeLastRuneInString(word[:i]); normalizeRune(mark) == '\'' {
			return word[:i-size]
		}
	}
	return word
}
