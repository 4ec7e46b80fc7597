// Package counterpart says how likely two stories in different languages are to
// be one. It translates nothing: names, numbers and loan words sound much the
// same in any language, and one happening is reported at one time.
//
// Every result follows from the articles and stories that an Index holds, and
// not from the order in which they came, so nothing here needs to be stored.
package counterpart

import (
	"strings"
	"time"

	"github.com/trackerd/trackerd/window"
)

// An Index holds a window's articles and stories by their sounds.
type Index struct {
	windowLength float64 // in seconds
	languages    map[string]*language
	sounds       map[key]*sound
	articles     map[uint64][]*term // by Number
	stories      map[uint64]*story  // likewise
}

type language struct {
	number   int
	articles int
	terms    map[string]*term
}

// A term is one that some of a language's articles have.
type term struct {
	key      string
	articles int
	sounds   []*sound

	reports int // scratch for profile
}

// NewIndex returns an empty index for a window of the given length.
func NewIndex(length time.Duration) *Index {
	return &Index{length.Seconds(), map[string]*language{}, map[key]*sound{}, map[uint64][]*term{}, map[uint64]*story{}}
}

// Add counts an article that has entered the window.
func (x *Index) Add(it *window.Item) {
	l := x.languages[it.Language]
	if l == nil {
		l = &language{number: len(x.languages), terms: map[string]*term{}}
		x.languages[it.Language] = l
	}
	l.articles++
	terms := make([]*term, 0, articleTerms)
	for key := range it.Keys() {
		t := l.terms[key]
		if t == nil {
			t = x.newTerm(strings.Clone(key)) // a key may be part of an article's text
			l.terms[t.key] = t
		}
		t.count(l, 1)
		terms = append(terms, t)
		if len(terms) == articleTerms {
			break
		}
	}
	x.articles[it.Number] = terms
}

// Remove undoes Add. A story that has the article must be Set or dropped before the next search.
func (x *Index) Remove(it *window.Item) {
	l := x.languages[it.Language]
	l.articles--
	for _, t := range x.articles[it.Number] {
		t.count(l, -1)
		if t.articles == 0 {
			x.forget(l, t)
		}
	}
	delete(x.articles, it.Number)
}

func (t *term) count(l *language, articles int) {
	t.articles += articles
	for _, s := range t.sounds {
		s.in(l).articles += articles
	}
}

func (x *Index) newTerm(text string) *term {
	t := &term{key: text}
	for _, k := range keysOf(text) {
		s := x.sounds[k]
		if s == nil {
			s = &sound{key: k}
			x.sounds[k] = s
		}
		s.terms++
		t.sounds = append(t.sounds, s)
	}
	return t
}

func (x *Index) forget(l *language, t *term) {
	delete(l.terms, t.key)
	for _, s := range t.sounds {
		s.terms--
		if s.terms == 0 {
			delete(x.sounds, s.key)
		}
	}
}
