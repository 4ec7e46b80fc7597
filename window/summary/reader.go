package summary

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trackerd/trackerd/stream/lang"
	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/terms"
)

// A reader turns the texts of one story into words and terms.
type reader struct {
	language  *lang.Language
	splitter  terms.Splitter
	spellings []spelling       // by the splitter's numbers
	terms     map[string]int32 // by their first letters
}

const noTerm = -1

type spelling struct {
	text            string
	term            int32
	role            lang.Role
	capital, number bool
}

// A word is a spelling in its place.
type word struct {
	*spelling
	afterPause, boilerplate bool
}

func newReader(code string) *reader {
	return &reader{language: lang.For(code), terms: make(map[string]int32, 256)}
}

// words reads a part of an article that follows so many of its words.
func (r *reader) words(text string, after int, boilerplate []byte) []word {
	split := r.splitter.Split(text, after, boilerplate)
	for _, text := range r.splitter.Spellings()[len(r.spellings):] {
		r.spellings = append(r.spellings, r.spell(text))
	}
	words := make([]word, len(split))
	for i, w := range split {
		words[i] = word{&r.spellings[w.Spelling], w.AfterPause, w.Boilerplate}
	}
	return words
}

func (r *reader) spell(text string) spelling {
	lower := strings.ReplaceAll(strings.ToLower(text), "’", "'")
	first, _ := utf8.DecodeRuneInString(text)
	s := spelling{text: text, term: noTerm, capital: unicode.IsUpper(first), number: unicode.IsDigit(first)}
	if acronym := s.capital && len(text) > 1 && text[1] < 'a' && text[1] != '\''; !acronym { // US is not "us"
		s.role = r.language.Role(lower)
		if s.role.IsFunction() || r.language.Stop(lower) {
			return s
		}
	}
	key := strings.TrimSuffix(strings.ReplaceAll(lower, ".", ""), "'s")
	if !s.number {
		key = firstLetters(key)
	}
	term, known := r.terms[key]
	if !known {
		term = int32(len(r.terms))
		r.terms[key] = term
	}
	s.term = term
	return s
}

// firstLetters stands in for a stem, which would cost more than all the rest.
func firstLetters(word string) string {
	letters := 0
	for i := range word {
		if letters == termLetters {
			return word[:i]
		}
		letters++
	}
	return word
}

// termsOf returns the terms of some words, each once.
func termsOf(words []word) []int32 {
	list := make([]int32, 0, len(words))
	for _, w := range words {
		if w.term != noTerm && !w.boilerplate && !slices.Contains(list, w.term) {
			list = append(list, w.term)
		}
	}
	return list
}

// A report is the title and the opening of one article.
type report struct {
	item       *window.Item
	passages   [][]word // the title, and each sentence
	candidates []*candidate
}

// A candidate is a sentence that can stand on its own.
type candidate struct {
	report *report
	text   string
	words  []word
	terms  []int32
	place  int // among the article's sentences, from 0
}

func (r *reader) report(it *window.Item) *report {
	title := r.words(it.Title, 0, it.Boilerplate)
	rep := &report{item: it, passages: [][]word{title}}
	opening := it.Body[:min(len(it.Body), 2*openingBytes)] // the last sentence may run over
	count, rest, place := len(title), opening, 0
	for piece := range r.sentences(opening) {
		words := r.words(piece, count, it.Boilerplate)
		count += len(words)
		rest = rest[len(piece):]
		rep.passages = append(rep.passages, words)
		whole := strings.TrimSpace(piece)
		text := withoutDateline(whole)
		if text != whole {
			words = words[max(0, len(words)-len(r.words(text, 0, nil))):]
		}
		if len(words) < fewestWords {
			continue // a byline or a date does not make the next sentence a later one
		}
		if isStatement(text) && !hasCredit(rest) && standsAlone(words, place) {
			rep.candidates = append(rep.candidates, &candidate{rep, text, words, termsOf(words), place})
		}
		place++
		if place == openingSentences || len(opening)-len(rest) > openingBytes {
			break
		}
	}
	return rep
}

// standsAlone reports whether the words of a sentence are news, and need no sentence before them.
func standsAlone(words []word, place int) bool {
	first := words[0]
	opens := first.term != noTerm && first.role != lang.Imperative || first.role == lang.Article || first.role == lang.Preposition
	if !opens || words[1].afterPause && place > 0 { // "However," and the like
		return false
	}
	boilerplate, length := 0, 0
	named := false // whether a pronoun can stand for something in the sentence itself
	for i, w := range words {
		// A capital on "The" within a sentence shows two texts that have run together.
		runTogether := !w.afterPause && i > 0 && w.capital && w.term == noTerm && w.role != lang.Capitalised
		if w.role == lang.Personal || w.role == lang.BackReference && !named || runTogether {
			return false
		}
		if w.boilerplate {
			boilerplate++
		}
		named = named || w.term != noTerm && (w.capital || place == 0)
		length += utf8.RuneCountInString(w.text)
	}
	return length <= mostLetters && boilerplate <= mostBoilerplate && !endsInDate(words)
}

// endsInDate reports whether words end in a day and a year, as a caption does.
func endsInDate(words []word) bool {
	end := words[len(words)-3:]
	isDay := func(w word) bool { return w.number && len(w.text) <= 2 }
	return end[2].number && len(end[2].text) == 4 && (isDay(end[0]) || isDay(end[1]))
}
