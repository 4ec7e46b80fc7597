package search

import (
	"iter"
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// An Index is what Invert made of some articles.
type Index interface {
	// Len returns how many articles there were.
	Len() int
	// Terms yields the terms that have a prefix, less the prefix, with their
	// lists. A term is valid until the next.
	Terms(prefix string) iter.Seq2[[]byte, []byte]
}

// A Selector runs a query on one index after another. It is not safe for concurrent use.
type Selector struct {
	query   *Query
	index   Index
	sources map[*condition]map[string]bool // whether a condition matches a source

	numbers, starts []uint32 // scratch space
	marks           []byte
}

// Selector returns a selector for the query.
func (q *Query) Selector() *Selector {
	return &Selector{query: q, sources: map[*condition]map[string]bool{}}
}

// Select returns the articles of an index that the query finds.
func (s *Selector) Select(index Index) *bitset.BitSet {
	s.index = index
	found := s.none().SetAll()
	if s.query.language != "" {
		found = s.add(s.none(), s.list(languagePrefix+s.query.language))
	}
	for _, clause := range s.query.clauses {
		if found.None() {
			break
		}
		either := s.none()
		for i := range clause {
			either.InPlaceUnion(s.condition(&clause[i]))
		}
		found.InPlaceIntersection(either)
	}
	return found
}

func (s *Selector) none() *bitset.BitSet { return bitset.New(uint(s.index.Len())) }

// list returns the packed list of one term, which is empty if there is none.
func (s *Selector) list(term string) []byte {
	for rest, data := range s.index.Terms(term) {
		if len(rest) == 0 {
			return data
		}
		break
	}
	return nil
}

// add puts a list of articles in a set, and returns the set.
func (s *Selector) add(set *bitset.BitSet, data []byte) *bitset.BitSet {
	s.numbers = unpack(s.numbers[:0], data)
	for _, n := range s.numbers {
		if uint(n) < set.Len() { // or the list is damaged
			set.Set(uint(n))
		}
	}
	return set
}

func (s *Selector) condition(c *condition) *bitset.BitSet {
	found := s.none()
	switch {
	case c.word != "":
		s.addForms(found, c.word)
	case len(c.phrase) > 0:
		s.addPhrase(found, c.phrase)
	}
	if c.names != nil || c.source != "" || c.domain != "" {
		s.addSources(found, c)
	}
	if c.negated {
		return found.Complement()
	}
	return found
}

// addForms adds the articles that have a form of a word, by the stemmer of their own language.
func (s *Selector) addForms(found *bitset.BitSet, spelling string) {
	plain := newWord("", spelling).plain
	s.add(found, s.list(plain))
	byStem := map[string]*bitset.BitSet{} // by the stem that their language gives
	for language, data := range s.index.Terms(languagePrefix) {
		if stem := newWord(string(language), spelling).stem; stem != plain {
			if byStem[stem] == nil {
				byStem[stem] = s.none()
			}
			s.add(byStem[stem], data)
		}
	}
	for stem, articles := range byStem {
		articles.InPlaceIntersection(s.add(s.none(), s.list(stem)))
		found.InPlaceUnion(articles)
	}
}

func (s *Selector) addSources(found *bitset.BitSet, c *condition) {
	if s.sources[c] == nil {
		s.sources[c] = map[string]bool{}
	}
	matches := s.sources[c]
	for source, data := range s.index.Terms(sourcePrefix) {
		matched, known := matches[string(source)]
		if !known {
			matched = c.matchesPublisher(s.query.publishers.of(string(source)))
			matches[string(source)] = matched
		}
		if matched {
			s.add(found, data)
		}
	}
}

func (s *Selector) addPhrase(found *bitset.BitSet, phrase []string) {
	starts := s.phraseStarts(phrase)
	if len(starts) == 0 {
		return
	}
	s.numbers = unpack(s.numbers[:0], s.list(endsTerm+positionsSuffix))
	ends, article := s.numbers[:min(len(s.numbers), s.index.Len())], 0
	for _, start := range starts {
		for article < len(ends) && ends[article] <= start {
			article++
		}
		if article < len(ends) {
			found.Set(uint(article))
		}
	}
}

// phraseStarts returns the positions at which a phrase begins.
func (s *Selector) phraseStarts(phrase []string) []uint32 {
	type part struct {
		offset    uint32
		positions []byte
	}
	parts := make([]part, len(phrase))
	for i, plain := range phrase {
		parts[i] = part{uint32(i), s.list(plain + positionsSuffix)}
	}
	slices.SortFunc(parts, func(a, b part) int { return len(a.positions) - len(b.positions) }) // the rarest may settle it
	s.starts = unpack(s.starts[:0], parts[0].positions)
	for i := range s.starts {
		s.starts[i] -= parts[0].offset
	}
	for _, p := range parts[1:] {
		if len(s.starts) == 0 {
			break
		}
		s.numbers = unpack(s.numbers[:0], p.positions)
		s.starts = s.keepFollowed(s.starts, p.offset, s.numbers)
	}
	return s.starts
}

// keepFollowed keeps the starts that have one of the positions at an offset from
// them. It marks and looks up, since a merge mispredicts a branch at every step.
func (s *Selector) keepFollowed(starts []uint32, offset uint32, positions []uint32) []uint32 {
	var size uint32
	if len(positions) > 0 {
		size = positions[len(positions)-1] + 1
	}
	marks := slices.Grow(s.marks[:0], int(size))[:size]
	clear(marks)
	for _, position := range positions {
		if position < size {
			marks[position] = 1
		}
	}
	kept := 0
	for _, start := range starts {
		if position := start + offset; position < size {
			starts[kept] = start
			kept += int(marks[position])
		}
	}
	s.marks = marks
	return starts[:kept]
}
