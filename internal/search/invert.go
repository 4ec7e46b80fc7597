package search

import (
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"slices"

	"github.com/trackerd/trackerd/stream"
)

// An index of some articles maps terms to lists of rising numbers. Articles are
// numbered from 0, and so are the positions of all their words, in one row.
// A plain word or a stem lists the articles that have it. These make the other terms.
const (
	positionsSuffix = "\x00"        // after a plain word: its positions
	languagePrefix  = "\x01lang "   // before a code: the articles in that language
	sourcePrefix    = "\x01source " // before a Source: the articles from it
	endsTerm        = "\x01ends"    // its positions are those that follow each article
)

// A list is rising numbers, as varints of their differences.
type list struct {
	data []byte
	next uint32 // the last number, plus one
}

// add appends a number, unless that is the last already.
func (l *list) add(n uint32) {
	if n >= l.next {
		l.data = binary.AppendUvarint(l.data, uint64(n-l.next))
		l.next = n + 1
	}
}

// unpack appends the numbers of a list's data to numbers.
func unpack(numbers []uint32, data []byte) []uint32 {
	start := len(numbers)
	numbers = slices.Grow(numbers, len(data))[:start+len(data)]
	var sum, shift uint32
	n := start
	for _, b := range data { // without a branch, which would be mispredicted at every other number
		more := uint32(b >> 7)
		sum += uint32(b&0x7f) << (shift & 31)
		numbers[n] = sum
		sum += 1 - more
		shift = (shift + 7) * more
		n += int(1 - more)
	}
	return numbers[:n]
}

// Invert indexes articles, of which some may be nil. It yields each term with
// its packed list, in the order of the terms. A term is valid until the next.
func Invert(articles []*stream.Article) iter.Seq2[[]byte, []byte] {
	v := inverter{entries: map[string]*entry{}, words: map[string]map[string]forms{}}
	ends := v.entry(endsTerm)
	for i, a := range articles {
		if a != nil {
			v.add(uint32(i), a)
		}
		v.position++
		ends.positions.add(v.position)
	}
	entries := slices.SortedFunc(maps.Values(v.entries), func(a, b *entry) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		return cmp.Compare(a.text, b.text)
	})
	return func(yield func(term, list []byte) bool) {
		var term []byte
		for _, e := range entries {
			term = append(term[:0], e.text...)
			if e.articles.data != nil && !yield(term, e.articles.data) ||
				e.positions.data != nil && !yield(append(term, positionsSuffix...), e.positions.data) {
				return
			}
		}
	}
}

type inverter struct {
	entries  map[string]*entry           // by text
	words    map[string]map[string]forms // by language and spelling
	position uint32
}

// An entry is the lists of one text.
type entry struct {
	articles, positions list
	text                string
	head                uint64 // its first bytes, which settle most of a sort
}

// forms are the entries that a spelling adds to.
type forms struct{ plain, stem *entry }

func (v *inverter) entry(text string) *entry {
	e := v.entries[text]
	if e == nil {
		var head [8]byte
		copy(head[:], text)
		e = &entry{text: text, head: binary.BigEndian.Uint64(head[:])}
		v.entries[text] = e
	}
	return e
}

func (v *inverter) add(article uint32, a *stream.Article) {
	language := languageOf(a)
	v.entry(languagePrefix + language).articles.add(article)
	v.entry(sourcePrefix + sourceOf(a)).articles.add(article)
	if v.words[language] == nil {
		v.words[language] = map[string]forms{}
	}
	known := v.words[language]
	for _, text := range [...]string{a.Title, a.Body} {
		v.position++ // a gap, so that no phrase spans two texts
		for spelling := range spellings(text) {
			f, ok := known[spelling]
			if !ok {
				w := newWord(language, spelling)
				f = forms{v.entry(w.plain), v.entry(w.stem)}
				known[spelling] = f
			}
			f.plain.positions.add(v.position)
			f.plain.articles.add(article)
			f.stem.articles.add(article)
			v.position++
		}
	}
}
