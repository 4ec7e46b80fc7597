package terms

import "github.com/trackerd/trackerd/stream/lang"

// A usage is how a cluster's texts use one of its terms. With no dictionary,
// the words around it are all that tells a name or a noun from a verb.
type usage struct {
	name, lower bool // it mostly has a capital where that tells, or mostly has none
	noun        bool // it stands where a noun does more often than where a verb does
	head        bool // it may end a noun phrase, as "Israel" does and "Israeli" does not
	continued   bool // mostly a number or a stop word is part of its name: Chapter 11, Black Friday
}

// setUsages sets the usage of each of the cluster's terms.
func (w *Wording) setUsages() {
	w.usages = w.usages[:0]
	for _, occurrences := range w.samples[:len(w.terms)] {
		occurrences = occurrences[:min(len(occurrences), usageSample)]
		var capitals, nouns, heads, continued int
		for _, s := range occurrences {
			switch {
			case !s.capitalMeansName():
			case s.word().capital:
				capitals++
			default:
				capitals--
			}
			switch {
			case s.standsAsVerb():
				nouns--
			case s.followsNounMarker(), s.endsNounGroup():
				nouns++
			}
			next, goesOn := s.next()
			if !goesOn || next.term() == noTerm || next.word().role == lang.Verb {
				heads++
			}
			if goesOn && next.mayContinueName() {
				continued++
			}
		}
		w.usages = append(w.usages, usage{
			name: capitals > 0, lower: capitals < 0, noun: nouns > 0,
			head: heads*headShare >= len(occurrences), continued: continued > max(1, len(occurrences)/2),
		})
	}
}

func (s occurrence) mayContinueName() bool {
	return s.word().number || s.term() == noTerm && s.word().capital && !s.word().role.IsFunction()
}

// rank returns the place of a word's term among the cluster's, from 1, or 0.
func (w *Wording) rank(s occurrence) int {
	if term := s.term(); term != noTerm {
		return int(w.places[term])
	}
	return 0
}

// usage returns the zero usage for a word that is not one of the cluster's terms.
func (w *Wording) usage(s occurrence) usage {
	if rank := w.rank(s); rank > 0 {
		return w.usages[rank-1]
	}
	return usage{}
}

// isName reports whether a word is a name, or a part of one.
func (w *Wording) isName(s occurrence) bool {
	if word := s.word(); !word.capital && !word.number {
		return false
	}
	if s.mayContinueName() {
		previous, ok := s.previous()
		return ok && previous.word().capital && w.usage(previous).continued
	}
	if s.term() == noTerm {
		return false
	}
	u := w.usage(s)
	return u.name || !u.lower && s.capitalMeansName() && (s.word().role != lang.Verb || s.hasCases())
}
