package terms

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trackerd/trackerd/stream/lang"
)

// LabelSeparator stands between the phrases of a label.
const LabelSeparator = ", "

// A nounPhrase is a run of words that can stand alone.
type nounPhrase struct {
	wordRun
	terms  uint64  // a bit for each of the cluster's terms that it holds
	others int     // its other words that have a meaning
	trust  float64 // that it is in its base form and its own letter case
	loose  bool    // it has a preposition, and nothing shows that this belongs to the noun before
	uses   int
}

// Label names a story by the noun phrases in which its texts use its first
// terms: "fire at a private hospice, Krasnogorsk". It also returns its leading
// names and nouns one by one.
func (w *Wording) Label() (label string, subjects []string) {
	w.setUsages()
	phrases := w.nounPhrases()
	var parts []string
	var said uint64
	for words := 0; len(parts) < labelParts && words < labelWords; {
		best, bestScore := nounPhrase{}, 0.0
		for _, p := range phrases {
			if score := p.score(); score > bestScore && p.terms&said == 0 && words+len(p.tokens()) <= longestLabel {
				best, bestScore = p, score
			}
		}
		if bestScore == 0 || len(parts) > 0 && bestScore < minPhraseScore {
			break
		}
		parts = append(parts, w.spellPhrase(best, parts == nil))
		said |= best.terms
		words += len(best.tokens())
	}
	if parts == nil { // the language or the texts give too little to go by
		label = w.Keywords()
		return label, strings.Split(label, LabelSeparator)
	}
	subjects = w.subjects(phrases)
	if subjects == nil {
		subjects = parts
	}
	return strings.Join(parts, LabelSeparator), subjects
}

// spellPhrase writes a phrase, which keeps the capital of its sentence only if it leads.
func (w *Wording) spellPhrase(p nounPhrase, leads bool) string {
	text := w.write(p.tokens())
	initial, size := utf8.DecodeRuneInString(text)
	if leads || !w.usage(p.start()).lower || strings.ContainsFunc(text[size:], unicode.IsUpper) {
		return text
	}
	return string(unicode.ToLower(initial)) + text[size:]
}

// score falls with the rank of each term, and rises a little with repetition.
func (p nounPhrase) score() (score float64) {
	for terms := p.terms; terms != 0; terms &= terms - 1 {
		score += 1 / float64(bits.TrailingZeros64(terms)+rankOffset)
	}
	if p.loose {
		score *= loosePreposition
	}
	return (score - otherWordCost*float64(p.others)) * p.trust * (1 - singleUsePenalty/float64(p.uses+1))
}

// subjects returns the commonest phrase of each leading term.
func (w *Wording) subjects(phrases []nounPhrase) (subjects []string) {
	var said uint64
	for rank := 0; rank < min(len(w.terms), seedTerms) && len(subjects) < labelParts; rank++ {
		best, bestScore := nounPhrase{}, 0.0
		for _, p := range phrases {
			score := p.trust * float64(p.uses) / float64(1+p.others)
			if p.terms>>rank&1 == 1 && p.terms&said == 0 && len(p.tokens()) < groupWords && score > bestScore {
				best, bestScore = p, score
			}
		}
		if bestScore > 0 {
			subjects = append(subjects, w.spellPhrase(best, false))
			said |= best.terms
		}
	}
	return subjects
}

// nounPhrases returns the phrases around the uses of the leading terms, each once.
func (w *Wording) nounPhrases() []nounPhrase {
	w.phrases = w.phrases[:0]
	groups := make([]wordRun, 0, seedTerms*seedUses)
	for _, occurrences := range w.samples[:min(len(w.terms), seedTerms)] {
		for _, s := range occurrences[:min(len(occurrences), seedUses)] {
			if slices.ContainsFunc(groups, func(g wordRun) bool { return g.text == s.text && g.first <= s.at && s.at <= g.last }) {
				continue
			}
			group, ok := w.group(s)
			if !ok {
				continue
			}
			groups = append(groups, group)
			w.addPhrase(group)
			if before, ok := w.groupAcrossPreposition(group.start(), occurrence.previous); ok {
				w.addPhrase(wordRun{s.text, before.first, group.last})
			}
			if after, ok := w.groupAcrossPreposition(group.end(), occurrence.next); ok {
				w.addPhrase(wordRun{s.text, group.first, after.last})
			}
		}
	}
	return w.phrases
}

// addPhrase counts a run of words as a use of a noun phrase, if it is one.
func (w *Wording) addPhrase(words wordRun) {
	p := nounPhrase{wordRun: words, trust: w.trust(words), uses: 1}
	if p.trust == 0 || len(p.tokens()) > longestPart {
		return
	}
	for s := p.start(); s.at <= p.last; s.at++ {
		if rank := w.rank(s); rank > 0 {
			p.terms |= 1 << (rank - 1)
		} else if s.term() != noTerm && !w.isName(s) {
			p.others++
		}
		if s.word().role == lang.Preposition && s.at > p.first {
			p.loose = !p.start().opensSentence() || w.isName(occurrence{s.text, s.at - 1})
		}
	}
	sameWord := func(a, b token) bool { return a.word() == b.word() }
	for i := range w.phrases {
		if known := &w.phrases[i]; known.terms == p.terms && slices.EqualFunc(known.tokens(), p.tokens(), sameWord) {
			if known.text != p.text {
				known.wordRun = p.wordRun
				known.uses++
				known.loose = false
			}
			known.trust = max(known.trust, p.trust)
			known.loose = known.loose && p.loose
			return
		}
	}
	w.phrases = append(w.phrases, p)
}

// trust returns how sure it is that a phrase is in its base form and its own
// letter case, from 0 to 1.
func (w *Wording) trust(p wordRun) float64 {
	trust := 1.0
	for s := p.start(); s.at <= p.last; s.at++ {
		if s.word().capital && !w.isName(s) && (s.at > p.first || !p.start().hasCases()) {
			trust = titleCaseTrust
		}
	}
	if !p.start().hasCases() {
		return trust
	}
	// A phrase that opens a sentence is nearly always its subject, and an object
	// often has the base form too, unless it is a person.
	first := p.start()
	previous, follows := first.previous()
	oblique := first.word().role.IsOblique()
	switch {
	case first.opensSentence() && !oblique:
		return trust
	case first.opensSentence() && w.isName(first),
		follows && previous.word().role == lang.Verb && !oblique && !w.isName(first),
		first.isAcronym():
		return trust * inflectedTrust
	}
	return 0
}
