package terms

import (
	"math"
	"slices"

	"github.com/trackerd/trackerd/window/chance"
)

// A phrase is the words from first to last, counted from each of its occurrences.
type phrase struct {
	occurrences []occurrence
	first, last int
}

func (p phrase) length() int { return p.last - p.first + 1 }

// InOnePhrase reports whether one of two of the cluster's terms is mostly used
// in a phrase that holds the other.
func (w *Wording) InOnePhrase(a, b int32) bool {
	return slices.Contains(w.termsOf(w.phrase(a)), b) || slices.Contains(w.termsOf(w.phrase(b)), a)
}

func (w *Wording) alone(term int32) phrase { return phrase{occurrences: w.samples[w.places[term]-1]} }

// phrase returns the longest run of words that most uses of a term share, in
// more than one text.
func (w *Wording) phrase(term int32) phrase {
	p := w.alone(term)
	most := max(2, (phrasePercent*len(p.occurrences)+99)/100)
	for _, step := range [...]int{-1, 1} {
		for longer := p; longer.length() < phraseWords; {
			offset := &longer.last
			if step < 0 {
				offset = &longer.first
			}
			*offset += step
			longer.occurrences = w.agreeing(longer.occurrences, *offset)
			if len(longer.occurrences) < most || longer.occurrences[0].text == longer.occurrences[len(longer.occurrences)-1].text {
				break
			}
			// A stop word may stand only in a name: Bank of England, Black Friday.
			isName := w.capitalised(longer.occurrences, 0) && w.capitalised(longer.occurrences, *offset)
			if isName || longer.length() == p.length()+1 && w.belongs(longer.occurrences[0].token(*offset), len(longer.occurrences), len(p.occurrences)) {
				p = longer
			}
		}
	}
	return p
}

// capitalised reports whether the word at an offset has a capital at every
// occurrence, and at one of them in the middle of a sentence.
func (w *Wording) capitalised(occurrences []occurrence, offset int) bool {
	trusted := false
	for _, s := range occurrences {
		if !w.all.vocabulary.words[s.token(offset).word()].capital {
			return false
		}
		trusted = trusted || s.text.midSentence(s.at+offset)
	}
	return trusted
}

// belongs reports whether a word beside k of a phrase's n uses is part of it: a
// number, or a term that is there too often for chance.
func (w *Wording) belongs(t token, k, n int) bool {
	if w.all.vocabulary.words[t.word()].number {
		return true
	}
	term := w.all.vocabulary.term(t)
	if term == noTerm {
		return false
	}
	share := float64(max(w.all.uses[term], 1)) / float64(w.all.total)
	return chance.NewRate(share).LogAtLeast(k, n) < math.Log(chance.Significance/float64(n))
}

// agreeing returns the occurrences that have the commonest word at an offset, if
// there is a majority, with no punctuation in between.
func (w *Wording) agreeing(occurrences []occurrence, offset int) []occurrence {
	later := offset // a pause between two words is flagged on the later one
	if offset < 0 {
		later++
	}
	var words [sampleSize]uint64
	var leader uint64 // the majority's word, by the Boyer-Moore vote
	lead := 0
	for i, s := range occurrences {
		if at := s.at + offset; at >= 0 && at < s.text.counted && s.token(later)&afterPause == 0 && s.token(offset)&omitted == 0 {
			words[i] = w.all.vocabulary.words[s.token(offset).word()].hash
			if term := w.all.vocabulary.term(s.token(offset)); term != noTerm {
				words[i] = uint64(term) + 1
			}
		}
		if lead == 0 {
			leader = words[i]
		}
		if words[i] == leader {
			lead++
		} else {
			lead--
		}
	}
	var agreeing []occurrence
	for i, s := range occurrences {
		if leader != 0 && words[i] == leader {
			agreeing = append(agreeing, s)
		}
	}
	return agreeing
}

func (w *Wording) termsOf(p phrase) []int32 {
	var terms []int32
	for offset := p.first; offset <= p.last; offset++ {
		if term := w.all.vocabulary.term(p.occurrences[0].token(offset)); term != noTerm {
			terms = append(terms, term)
		}
	}
	return terms
}
