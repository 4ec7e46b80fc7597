// Package terms turns articles into integer terms, and terms back into the
// words and phrases that people wrote.
package terms

import (
	"iter"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/stream/lang"
)

// Options say how articles are read.
type Options struct {
	Words        int  // how many of an article's words give it terms
	Whole        bool // the rest are read too, for Names to look through
	Numbers      bool // numbers are terms
	Letters      int  // stems that begin with the same so many letters are one term; 0 compares them whole
	Pretokenized bool // every whitespace-separated word is a term, in one language
}

// A Reader analyses articles, and learns each publisher's boilerplate as it goes.
type Reader struct {
	options      Options
	boilerplates map[string]PublisherBoilerplate
	learned      map[string]bool
	now          time.Time

	scanning      sync.Mutex // guards vocabularySet
	vocabularySet *vocabularySet
}

// A vocabularySet is the vocabularies that a reader has from one Reread to the next.
type vocabularySet struct{ byLang map[string]*vocabulary }

func newVocabularySet() *vocabularySet { return &vocabularySet{map[string]*vocabulary{}} }

// NewReader returns a reader that starts from what was learned before.
func NewReader(o Options, known []PublisherBoilerplate) *Reader {
	r := &Reader{options: o, vocabularySet: newVocabularySet(), boilerplates: map[string]PublisherBoilerplate{}, learned: map[string]bool{}}
	for _, b := range known {
		r.boilerplates[b.Source] = b
	}
	return r
}

// Advance tells the reader the time, by which it forgets silent publishers.
func (r *Reader) Advance(now time.Time) {
	newDay := !now.Truncate(24 * time.Hour).Equal(r.now.Truncate(24 * time.Hour))
	r.now = now
	if !newDay {
		return
	}
	for source := range r.boilerplates {
		if r.countsOf(source) == nil {
			delete(r.boilerplates, source)
			r.learned[source] = true
		}
	}
}

// countsOf returns a publisher's counts, unless they are too old to keep.
func (r *Reader) countsOf(source string) []byte {
	if boilerplate := r.boilerplates[source]; r.now.Sub(boilerplate.Seen) <= boilerplateLasts {
		return boilerplate.Counts
	}
	return nil
}

// Read learns from the articles in their order, and returns their texts.
func (r *Reader) Read(articles []*stream.Article) []*Text {
	texts := r.Scan(articles)
	r.Learn(texts)
	return texts
}

// Learn is the second half of Read. It finishes texts from Scan that are Current.
func (r *Reader) Learn(texts []*Text) {
	if !r.options.Pretokenized {
		r.findBoilerplate(texts)
	}
	count(texts)
}

// Current reports whether a text was scanned by this reader, since its last Reread.
func (r *Reader) Current(t *Text) bool { return t.vocabulary.vocabularySet == r.vocabularySet }

// Reread returns the texts that Read once gave for the articles, given their
// Boilerplate. It learns nothing. It starts a new vocabulary, which drops the
// words of all other texts; those must not be mixed with later ones.
func (r *Reader) Reread(articles []*stream.Article, boilerplate [][]byte) []*Text {
	r.scanning.Lock()
	r.vocabularySet = newVocabularySet()
	r.scanning.Unlock()
	texts := r.Scan(articles)
	for i, t := range texts {
		t.Boilerplate = boilerplate[i]
	}
	count(texts)
	return texts
}

// Learned returns the publishers' boilerplate that has changed since it was last called.
func (r *Reader) Learned() []PublisherBoilerplate {
	var changed []PublisherBoilerplate
	for _, source := range slices.Sorted(maps.Keys(r.learned)) {
		changed = append(changed, PublisherBoilerplate{source, r.boilerplates[source].Seen, r.boilerplates[source].Counts})
	}
	clear(r.learned)
	return changed
}

// Scan is the first half of Read: it cuts articles into words, and stems those.
// Nothing that it does depends on their order, so another goroutine may call it
// ahead of time, beside any other use of the reader and its texts.
func (r *Reader) Scan(articles []*stream.Article) []*Text {
	r.scanning.Lock()
	defer r.scanning.Unlock()
	texts := make([]*Text, len(articles))
	publishers := map[string]string{} // by source, of which there are few
	for _, a := range articles {
		if _, known := publishers[a.Source]; !known {
			publishers[a.Source] = a.SourceKey()
		}
	}
	parallel.Each(len(articles), 256, func(i int) {
		a := articles[i]
		texts[i] = &Text{Article: a, Publisher: publishers[a.Source]}
		if r.options.Pretokenized {
			return
		}
		texts[i].Lang = a.Lang
		if a.Lang == "" {
			texts[i].Lang = lang.Detect(a.Title, a.Body)
		}
	})
	for _, group := range groupBy(texts, func(t *Text) string { return t.Lang }) {
		code := group[0].Lang
		if r.vocabularySet.byLang[code] == nil {
			r.vocabularySet.byLang[code] = &vocabulary{
				language: lang.For(code), verbatim: r.options.Pretokenized, numbers: r.options.Numbers, letters: r.options.Letters,
				vocabularySet: r.vocabularySet,
			}
		}
		v := r.vocabularySet.byLang[code]
		r.tokenize(v, group)
		v.defineWords()
		// A vocabulary only gains entries, so a copy can be read while it grows.
		known := *v
		for _, t := range group {
			t.vocabulary = &known
		}
	}
	return texts
}

// tokenize sets the texts' tokens. One core numbers words in v's own table. Any
// other has a table of its own, whose words are renumbered at the end.
func (r *Reader) tokenize(v *vocabulary, texts []*Text) {
	type worker struct {
		scanner
		texts []*Text
	}
	var lock sync.Mutex
	var workers []*worker
	parallel.Over(len(texts), 256, func(indexes iter.Seq[int]) {
		s := &worker{scanner: scanner{limit: r.options.Words}}
		lock.Lock()
		if len(workers) == 0 {
			s.words = v.spellings
		}
		workers = append(workers, s)
		lock.Unlock()

		if r.options.Whole {
			s.limit = math.MaxInt
		}
		scan := v.scanWith(&s.scanner)
		for i := range indexes {
			t := texts[i]
			s.tokens = s.tokens[:0]
			scan(t.Article.Title)
			t.titleWords = len(s.tokens)
			scan(t.Article.Body)
			t.tokens = slices.Clone(s.tokens)
			t.counted = min(len(s.tokens), r.options.Words)
			s.texts = append(s.texts, t)
		}
	})
	v.spellings = workers[0].words
	for _, other := range workers[1:] {
		numbers := make([]token, len(other.words.strings))
		for i, spelling := range other.words.strings {
			numbers[i] = token(v.spellings.number(spelling)) << flagBits
		}
		parallel.Each(len(other.texts), 256, func(text int) {
			tokens := other.texts[text].tokens
			for i, tok := range tokens {
				tokens[i] = numbers[tok.word()] | tok&(1<<flagBits-1)
			}
		})
	}
}

// findBoilerplate sets each text's Boilerplate, and learns from it.
func (r *Reader) findBoilerplate(texts []*Text) {
	sourceOf := func(t *Text) string { return t.Lang + " " + t.Publisher }
	groups := groupBy(texts, sourceOf)
	counts := make([][]byte, len(groups))
	parallel.Over(len(groups), 8, func(indexes iter.Seq[int]) {
		var scores tripleScores
		var triples [learnAhead][]triple
		for g := range indexes {
			scores.load(r.countsOf(sourceOf(groups[g][0])))
			for texts := range slices.Chunk(groups[g], learnAhead) {
				for i, t := range texts {
					triples[i] = t.triples(triples[i][:0])
					scores.learn(triples[i])
				}
				for i, t := range texts {
					t.Boilerplate = scores.mask(triples[i])
				}
			}
			counts[g] = scores.save()
		}
	})
	for g, group := range groups {
		source := sourceOf(group[0])
		r.boilerplates[source] = PublisherBoilerplate{source, r.now, counts[g]}
		r.learned[source] = true
	}
}

// groupBy groups texts by key, keeping their order within and among groups.
func groupBy(texts []*Text, key func(*Text) string) [][]*Text {
	var keys table
	var groups [][]*Text
	for _, t := range texts {
		g := keys.number(key(t))
		if int(g) == len(groups) {
			groups = append(groups, nil)
		}
		groups[g] = append(groups[g], t)
	}
	return groups
}
