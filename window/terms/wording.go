package terms

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trackerd/trackerd/window/vector"
)

// A Wording tells how the texts of one cluster write its terms. It is for one
// goroutine, and serves one cluster after another.
type Wording struct {
	all     *Frequencies // of the texts that clusters are drawn from
	terms   []int32
	samples [][]occurrence // for each of terms
	usages  []usage        // for each of terms
	phrases []nounPhrase   // scratch space
	places  []int32        // by term: its place in terms, from 1
}

// NewWording returns a wording for clusters of the counted texts.
func NewWording(all *Frequencies) *Wording { return &Wording{all: all} }

// SetCluster sets the cluster to describe: its terms, most telling first, and its texts, of
// which the first ones weigh most. Each term must be in one of the texts.
func (w *Wording) SetCluster(terms []int32, texts []*Text) {
	w.places = append(w.places, make([]int32, w.all.Width()-len(w.places))...)
	for _, term := range w.terms {
		w.places[term] = 0
	}
	w.terms = append(w.terms[:0], terms...)
	for i, term := range terms {
		if i == len(w.samples) {
			w.samples = append(w.samples, nil)
		}
		w.places[term] = int32(i + 1)
		w.samples[i] = w.samples[i][:0]
	}
	wanted := len(terms) * sampleSize
	for i := 0; i < len(texts) && wanted > 0; i++ {
		t := texts[i]
		if !slices.ContainsFunc(t.Uses, func(use vector.Cell) bool { return w.wants(use.Index) }) {
			continue
		}
		for at, tok := range t.tokens[:t.counted] {
			if term := w.all.vocabulary.term(tok); term != noTerm && w.wants(term) {
				w.samples[w.places[term]-1] = append(w.samples[w.places[term]-1], occurrence{t, at})
				wanted--
			}
		}
	}
}

func (w *Wording) wants(term int32) bool {
	return w.places[term] > 0 && len(w.samples[w.places[term]-1]) < sampleSize
}

// Word returns one of the terms as the cluster most often writes it.
func (w *Wording) Word(term int32) string { return w.spell(w.alone(term)) }

// Keywords names a broad subject by its first terms, each with the words that
// mostly go with it: "New York, mayor".
func (w *Wording) Keywords() string {
	var parts []phrase
	var said []int32
	isSaid := func(term int32) bool { return slices.Contains(said, term) }
	for _, term := range w.terms {
		if len(parts) == labelParts || len(said) >= labelTerms {
			break
		}
		if isSaid(term) {
			continue
		}
		p := w.phrase(term)
		if p.length() == phraseWords {
			p = w.alone(term) // a piece of a sentence
		}
		// "David Cameron" takes the place of "Cameron".
		in := w.termsOf(p)
		at := slices.IndexFunc(parts, func(q phrase) bool { return overlap(w.termsOf(q), in) > 0 })
		switch {
		case at < 0:
			parts = append(parts, p)
		case overlap(said, in) == len(w.termsOf(parts[at])) && overlap(w.termsOf(parts[at]), in) == overlap(said, in):
			parts[at] = p
		default:
			parts = append(parts, w.alone(term))
			in = []int32{term}
		}
		said = append(said, slices.DeleteFunc(in, isSaid)...)
	}
	spelled := make([]string, len(parts))
	for i, p := range parts {
		spelled[i] = w.spell(p)
	}
	return strings.Join(spelled, LabelSeparator)
}

// overlap counts the terms of a that are in b.
func overlap(a, b []int32) int {
	n := 0
	for _, term := range a {
		if slices.Contains(b, term) {
			n++
		}
	}
	return n
}

// spell writes a phrase in its commonest spelling, trusting running text over
// titles. Of equally common spellings, the shortest is usually the base form.
func (w *Wording) spell(p phrase) string {
	spellings := w.all.vocabulary.spellings.strings
	var best occurrence
	bestVotes := 0
	var written [sampleSize]int32
	var weights [sampleSize]int
	for i, s := range p.occurrences {
		written[i] = s.token(0).word()
		first := slices.Index(written[:], written[i])
		weights[first]++
		if s.text.midSentence(s.at) {
			weights[first] += midSentenceVotes
		}
	}
	for i, s := range p.occurrences {
		votes := 2 * (weights[slices.Index(written[:], written[i])]*maxWordBytes - len(spellings[written[i]]))
		if s.text.midSentence(s.at + p.first) {
			votes++
		}
		if best.text == nil || votes > bestVotes {
			best, bestVotes = s, votes
		}
	}
	return w.write(best.text.tokens[best.at+p.first : best.at+p.last+1])
}

// write returns some words of a text as it has them.
func (w *Wording) write(tokens []token) string {
	spellings := w.all.vocabulary.spellings.strings
	text := append(make([]byte, 0, 64), spellings[tokens[0].word()]...)
	for _, t := range tokens[1:] {
		spelling := spellings[t.word()]
		switch first, size := utf8.DecodeRuneInString(spelling); {
		case unspaced(first):
			spelling = spelling[size:] // character pairs overlap
		case t&afterHyphen != 0:
			text = append(text, '-')
		default:
			text = append(text, ' ')
		}
		text = append(text, spelling...)
	}
	if w.all.vocabulary.verbatim {
		return string(text)
	}
	return trimPossessive(string(text))
}

// HeadlineScore scores a text's title as the cluster's headline. A good one has the
// leading terms, and little else.
func (w *Wording) HeadlineScore(t *Text) float32 {
	var score float32
	for _, use := range t.Uses[:t.TitleTerms] {
		if place := w.places[use.Index]; place > 0 {
			score += 1 / float32(place+headlineRankOffset)
		}
	}
	return score / float32(max(t.TitleTerms, shortHeadline)+headlineLengthOffset)
}
