package terms

import (
	"cmp"
	"iter"
	"slices"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/stream"
)

// A Text is an analysed article.
type Text struct {
	Article     *stream.Article
	Lang        string
	Boilerplate []byte // a bit for each word that is left out

	vocabulary *vocabulary
	tokens     []token
	titleWords int
	titleTerms int
	uses       []Use
}

// A Use is how one text uses one term.
type Use struct {
	term    int32
	Count   uint16
	InTitle bool
	Name    bool // it is capitalised in the middle of a sentence
}

// Uses returns the text's distinct terms in order of first use, which is also
// the order of the text's row in Corpus.Counts.
func (t *Text) Uses() []Use { return t.uses }

// TitleTerms returns how many of the text's first terms are in its title.
func (t *Text) TitleTerms() int { return t.titleTerms }

// count applies each text's Boilerplate, and counts the terms that are left.
func count(texts []*Text) {
	parallel.Over(len(texts), 256, func(indexes iter.Seq[int]) {
		var uses []Use
		var places []int32 // by term: its place in uses, from 1
		for i := range indexes {
			t := texts[i]
			if missing := len(t.vocabulary.stems.strings) - len(places); missing > 0 {
				places = append(places, make([]int32, missing)...)
			}
			uses = t.count(uses[:0], places)
			t.uses = slices.Clone(uses)
		}
	})
}

func (t *Text) count(uses []Use, places []int32) []Use {
	for i, tok := range t.tokens {
		if marked(t.Boilerplate, i) {
			t.tokens[i] |= omitted
			continue
		}
		term := t.vocabulary.term(tok)
		if term == noTerm {
			continue
		}
		if places[term] == 0 {
			uses = append(uses, Use{term: term, InTitle: i < t.titleWords})
			places[term] = int32(len(uses))
			if i < t.titleWords {
				t.titleTerms++
			}
		}
		use := &uses[places[term]-1]
		use.Count++
		if t.vocabulary.words[tok.word()].capital && t.midSentence(i) {
			use.Name = true
		}
	}
	for _, use := range uses {
		places[use.term] = 0
	}
	return uses
}

// midSentence reports whether word i's letter case can be trusted. In a title
// or at the start of a sentence, any word may have a capital.
func (t *Text) midSentence(i int) bool {
	return i >= t.titleWords && t.tokens[i]&(afterPause|shouted) == 0
}

// Fingerprints returns hashes of the title and of the body's opening, without
// their boilerplate. Two texts that share one are copies. Words that are too
// few to tell give 0.
func (t *Text) Fingerprints() [2]uint64 {
	const titleWords, openingWords = 7, 24
	hash := func(tokens []token, least int) (h uint64) {
		words := 0
		for _, tok := range tokens {
			if tok&omitted == 0 && words < openingWords {
				h, words = Mix(h, t.vocabulary.words[tok.word()].hash), words+1
			}
		}
		if words < least {
			return 0
		}
		return h
	}
	return [2]uint64{cmp.Or(hash(t.tokens[:t.titleWords], titleWords), hash(t.tokens, 1)), hash(t.tokens[t.titleWords:], openingWords)}
}
