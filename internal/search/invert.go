package search

import (
	"encoding/binary"
	"iter"
	"maps"
	"slices"

	"github.com/trackerd/trackerd/stream"
)

// An index of some articles maps terms to lists of rising numbers. Articles are
// numbered from 0, and so are the positions of all their words, in one row.
// These are the kinds of term.
const (
	formSuffix     = "\x01"     // after a plain word or a stem: the articles that have it
	exactSuffix    = "\x02"     // after a plain word: its positions
	languagePrefix = " lang "   // before a code: the articles in that language
	sourcePrefix   = " source " // before a Source: the articles from it
	endsTerm       = " ends"    // the position that follows each article
)

// A list is rising numbers, as varints of their differences.
type list struct {
	data []byte
	next uint32 // the last number, plus one
}

// add appends a number, unless that is the last already.
func (l *list) add(n uint32) {
	if n >= l.next {
		l.data, l.next = binary.AppendUvarint(l.data, uint64(n-l.next)), n+1
	}
}

// unpack appends the numbers of a list's data to numbers.
func unpack(numbers []uint32, data []byte) []uint32 {
	start := len(numbers)
	numbers = slices.Grow(numbers, len(data))[:start+len(data)]
	var sum, shift uint32
	n := start
	for _, b := range data { // without a branch, which would be guessed wrong at every other number
		more := uint32(b >> 7)
		sum += uint32(b&0x7f) << (shift & 31)
		numbers[n] = sum
		sum, shift, n = sum+1-more, (shift+7)*more, n+int(1-more)
	}
	return numbers[:n]
}

// Invert indexes articles, of which some may be nil. It yields each term with
// its packed list, in the order of the terms.
func Invert(articles []*stream.Article) iter.Seq2[string, []byte] {
	v := inverter{lists: map[string]*list{}, words: map[string]map[string]*wordLists{}}
	ends := v.list(endsTerm)
	for i, a := range articles {
		if a != nil {
			v.add(uint32(i), a)
		}
		v.position++
		ends.add(v.position)
	}
	return func(yield func(string, []byte) bool) {
		for _, term := range slices.Sorted(maps.Keys(v.lists)) {
			if !yield(term, v.lists[term].data) {
				return
			}
		}
	}
}

type inverter struct {
	lists    map[string]*list                 // by term
	words    map[string]map[string]*wordLists // by language and spelling
	position uint32
}

// wordLists are the lists that a spelling adds to.
type wordLists struct{ exact, plain, stem *list }

func (v *inverter) list(term string) *list {
	l := v.lists[term]
	if l == nil {
		l = &list{}
		v.lists[term] = l
	}
	return l
}

func (v *inverter) add(article uint32, a *stream.Article) {
	language := languageOf(a)
	v.list(languagePrefix + language).add(article)
	v.list(sourcePrefix + sourceOf(a)).add(article)
	if v.words[language] == nil {
		v.words[language] = map[string]*wordLists{}
	}
	known := v.words[language]
	for _, text := range [...]string{a.Title, a.Body} {
		v.position++ // a gap, so that no phrase spans two texts
		for spelling := range spellings(text) {
			lists := known[spelling]
			if lists == nil {
				w := newWord(language, spelling)
				lists = &wordLists{v.list(w.plain + exactSuffix), v.list(w.plain + formSuffix), v.list(w.stem + formSuffix)}
				known[spelling] = lists
			}
			lists.exact.add(v.position)
			lists.plain.add(article)
			lists.stem.add(article)
			v.position++
		}
	}
}
