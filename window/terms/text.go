package terms

import (
	"iter"
	"slices"
	"sync"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/vector"
)

// A Text is an analysed article.
type Text struct {
	Article     *stream.Article
	Lang        string
	Publisher   string // the article's SourceKey
	Boilerplate []byte // a bit for each word that is left out

	// Fingerprints are hashes of the title and of the body's opening, without
	// their boilerplate. Two texts that share one are copies, in one language.
	// Words that are too few to tell give 0.
	Fingerprints [2]uint64

	// Uses are the terms' counts, in order of first use, so the first TitleTerms
	// are the title's. A term's number depends on what was read before.
	Uses       vector.Vector
	TitleTerms int

	vocabulary *vocabulary
	tokens     []token
	titleWords int
	titleCased bool // whether the title's capitals tell nothing
	counted    int  // how many of the tokens Uses are from
}

// Keys yields the stems of the text's Uses, which are the same in every process.
func (t *Text) Keys() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, use := range t.Uses {
			if !yield(t.vocabulary.stems.strings[use.Index]) {
				return
			}
		}
	}
}

// A counter is scratch space for counting a text's terms.
type counter struct {
	uses   vector.Vector
	places []int32 // by term: its place in uses, from 1; zero between texts
}

// counters keeps them, since one is as large as the vocabulary.
var counters = sync.Pool{New: func() any { return new(counter) }}

// count applies each text's Boilerplate, and counts the terms that are left.
func count(texts []*Text) {
	parallel.Over(len(texts), 256, func(indexes iter.Seq[int]) {
		c := counters.Get().(*counter)
		defer counters.Put(c)
		for i := range indexes {
			t := texts[i]
			if missing := len(t.vocabulary.stems.strings) - len(c.places); missing > 0 {
				c.places = append(c.places, make([]int32, missing)...)
			}
			c.uses = t.count(c.uses[:0], c.places)
			t.Uses = slices.Clone(c.uses)
			t.titleCased = t.inTitleCase()
			if !t.vocabulary.verbatim {
				t.Fingerprints[0], t.Fingerprints[1] = t.fingerprints()
			}
		}
	})
}

func (t *Text) count(uses vector.Vector, places []int32) vector.Vector {
	for i, tok := range t.tokens {
		if isBoilerplate(t.Boilerplate, i) {
			t.tokens[i] |= omitted
			continue
		}
		term := t.vocabulary.term(tok)
		if term == noTerm || i >= t.counted {
			continue
		}
		if places[term] == 0 {
			uses = append(uses, vector.Cell{Index: term})
			places[term] = int32(len(uses))
			if i < t.titleWords {
				t.TitleTerms++
			}
		}
		uses[places[term]-1].Value++
	}
	for _, use := range uses {
		places[use.Index] = 0
	}
	return uses
}

// midSentence reports whether word i's letter case can be trusted. In a title
// or at the start of a sentence, any word may have a capital.
func (t *Text) midSentence(i int) bool {
	return i >= t.titleWords && t.tokens[i]&(afterPause|allCapitals) == 0
}

func (t *Text) fingerprints() (title, opening uint64) {
	hash := func(tokens []token, least int) uint64 {
		h, words := Hash(t.Lang), 0
		for i := 0; i < len(tokens) && words < copyOpeningWords; i++ {
			if tokens[i]&omitted == 0 {
				h = Mix(h, t.vocabulary.words[tokens[i].word()].hash)
				words++
			}
		}
		if words < least {
			return 0
		}
		return h
	}
	title = hash(t.tokens[:t.titleWords], copyTitleWords)
	if title == 0 {
		title = hash(t.tokens, 1) // a short title needs its body too
	}
	return title, hash(t.tokens[t.titleWords:], copyOpeningWords)
}
