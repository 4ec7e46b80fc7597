package terms

import (
	"slices"
	"strings"
)

// Names finds groups of names and phrases in texts. A name matches in any
// inflection. Its capitals must be there too, so that Apple is not an apple,
// and a word all in capitals, such as a ticker, must match exactly.
type Names struct {
	groups [][]string
	byLang map[string]map[uint64][]name // by the key of a name's first word
}

type name struct {
	group int
	words []nameWord
}

type nameWord struct {
	// A stemmer may cut the base form of a name, as in Газпр|ом, and leave it
	// whole as the stem of the others. So either may match.
	stem, whole uint64
	capital     bool
	exact       string
}

// NewNames returns a finder for the groups. It is for one goroutine.
func NewNames(groups [][]string) *Names {
	return &Names{groups, map[string]map[uint64][]name{}}
}

// find returns the hits of each group that has any, in order.
func (n *Names) find(t *Text, usage *Capitals) (hits map[int][]hit) {
	if n.byLang[t.Lang] == nil {
		n.byLang[t.Lang] = n.compile(t.vocabulary)
	}
	names := n.byLang[t.Lang]
	for at, tok := range t.tokens {
		for _, candidate := range names[t.vocabulary.key(tok)] {
			if !t.hasWords(at, candidate.words) {
				continue
			}
			if hits == nil {
				hits = map[int][]hit{}
			}
			hits[candidate.group] = append(hits[candidate.group], hit{at, t.certaintyOf(at, candidate.words, usage)})
		}
	}
	return hits
}

func (n *Names) compile(v *vocabulary) map[uint64][]name {
	names := map[uint64][]name{}
	for group, spellings := range n.groups {
		for _, spelling := range spellings {
			s := scanner{limit: len(spelling)}
			v.scanWith(&s)(spelling)
			var words []nameWord
			for _, tok := range s.tokens {
				written := s.words.strings[tok.word()]
				traits, stem := v.analyze(written)
				w := nameWord{stem: traits.hash, whole: traits.hash, capital: traits.capital && stem != ""}
				if stem != "" && !traits.acronym {
					w.stem = Hash(stem)
				}
				if w.capital && written == strings.ToUpper(written) {
					w.exact = strings.Map(normalizeRune, written)
				}
				words = append(words, w)
			}
			if len(words) > 0 {
				for _, key := range slices.Compact([]uint64{words[0].stem, words[0].whole}) {
					names[key] = append(names[key], name{group, words})
				}
			}
		}
	}
	return names
}

// key identifies a word by its stem, or by its letters if it has none.
func (v *vocabulary) key(t token) uint64 {
	if w := v.words[t.word()]; w.term == noTerm || w.acronym {
		return w.hash
	}
	return v.words[t.word()].stem
}

// hasWords reports whether the text has the words at a place, in any letter case.
func (t *Text) hasWords(at int, words []nameWord) bool {
	return slices.EqualFunc(t.tokens[at:min(at+len(words), len(t.tokens))], words, func(tok token, w nameWord) bool {
		key := t.vocabulary.key(tok)
		return tok&omitted == 0 && (key == w.stem || key == w.whole)
	})
}

// capitalises reports whether the words at a place have their capitals.
func (t *Text) capitalises(at int, words []nameWord) bool {
	v := t.vocabulary
	return slices.EqualFunc(t.tokens[at:at+len(words)], words, func(tok token, w nameWord) bool {
		return (!w.capital || v.words[tok.word()].capital) &&
			(w.exact == "" || w.exact == strings.Map(normalizeRune, trimPossessive(v.spellings.strings[tok.word()])))
	})
}
