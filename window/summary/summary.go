// Package summary picks the few sentences of a story's articles that add most to
// its headline. It is pure, and quick enough to run whenever a story is shown.
package summary

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/terms/lang"
)

const (
	mostSentences = 3

	// What is read: so many of the latest articles, as many again from the
	// rest, and of each its first sentences. A term is a word's first letters.
	latestArticles   = 12
	openingSentences = 3
	openingBytes     = 500
	termLetters      = 5

	// A sentence outside these bounds says too little, or is too long to skim.
	fewestWords = 8
	mostLetters = 240
	// mostBoilerplate allows for a publisher's habit of "said on Tuesday".
	mostBoilerplate = 4
	// A sentence of more words than this is often a standfirst that has run into the text.
	longSentence = 22

	// A sentence must have so many terms of the headline, or that most publishers use.
	fewestOnTopic = 2
	// Such a share of its terms must be the headline's, or another publisher's too.
	leastSharedShare = 0.4
	// It must bring so many terms that have not been said, and such a share of its own.
	fewestNew, leastNewShare = 4, 0.5
	// It may have so many of the terms that earlier sentences brought.
	mostRepeated = 2
	// A further sentence must bring so many that another publisher uses too,
	fewestConfirmed = 2
	// and must not be older than the first by more than this, or it may tell of an earlier state.
	mostEarlier = 4 * time.Hour
	// A sentence from within an article must name what has been said in so many terms.
	subjectTerms = 2

	// An article counts half once it is this much older than the newest.
	halfLife = 12 * time.Hour
	// A sentence counts this much for each that stands before it in its article,
	// and for each in the summary from the same publisher.
	laterSentence, samePublisher = 0.75, 0.6
)

// A Sentence is one sentence of an article, word for word.
type Sentence struct {
	Text string
	Item *window.Item
}

// Sample returns those of a story's articles, in time order, that are enough for its summary.
func Sample(articles []uint64) []uint64 {
	earlier := len(articles) - latestArticles
	if earlier <= latestArticles {
		return articles
	}
	var sample []uint64
	for i := range latestArticles {
		sample = append(sample, articles[i*earlier/latestArticles])
	}
	return append(sample, articles[earlier:]...)
}

// Of returns up to three sentences of a story's articles, the most telling
// first. It returns none rather than a doubtful one.
func Of(headline string, items []*window.Item) []Sentence {
	if len(items) == 0 {
		return nil
	}
	s := newStory(headline, items)
	var summary []Sentence
	for len(summary) < mostSentences {
		var best *candidate
		var bestScore float64
		for _, c := range s.candidates {
			if score := s.score(c, summary); score > bestScore {
				best, bestScore = c, score
			}
		}
		if best == nil {
			break
		}
		s.candidates = slices.DeleteFunc(s.candidates, func(c *candidate) bool { return c == best })
		if s.isOutdated(best) || s.hasRunTogether(best) {
			continue
		}
		summary = append(summary, Sentence{best.text, best.report.item})
		s.say(best.words)
	}
	return summary
}

// A story is what the publishers say, and what its summary has said so far.
type story struct {
	reports    []*report // newest first
	candidates []*candidate
	terms      []term
	publishers int
	newest     time.Time
	said       [][]word // the headline first
}

type term struct {
	publishers     int     // that use it
	weight         float64 // the same, each by how recent its use is
	last           int     // the last of them to be counted, from 1
	headline, said bool
}

func newStory(headline string, items []*window.Item) *story {
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(a, b *window.Item) int { return b.Published.Compare(a.Published) })
	code := items[0].Lang
	if code == "" {
		code = lang.Detect(items[0].Title, items[0].Body)
	}
	r, s := newReader(code), &story{newest: items[0].Published}
	for _, it := range items {
		if !slices.ContainsFunc(items, func(other *window.Item) bool { return other.Number == it.CopyOf && other.Body == it.Body }) {
			s.reports = append(s.reports, r.report(it))
			s.candidates = append(s.candidates, s.reports[len(s.reports)-1].candidates...)
		}
	}
	words := r.words(headline, 0, nil)
	s.terms = make([]term, len(r.terms))
	s.count()
	s.say(words)
	for _, t := range termsOf(words) {
		s.terms[t].headline = true
	}
	return s
}

// publisher identifies who wrote a report. With no source, each speaks for itself.
func (r *report) publisher() string { return cmp.Or(r.item.Source, r.item.ID) }

// count gives each term a vote from each publisher that uses it.
func (s *story) count() {
	var counted []string
	for i, first := range s.reports {
		if slices.Contains(counted, first.publisher()) {
			continue
		}
		counted = append(counted, first.publisher())
		for _, r := range s.reports[i:] {
			if r.publisher() == first.publisher() {
				s.vote(r, len(counted))
			}
		}
	}
	s.publishers = len(counted)
}

func (s *story) vote(r *report, publisher int) {
	weight := s.recency(r)
	for _, words := range r.passages {
		for _, w := range words {
			if w.term != noTerm && !w.boilerplate && s.terms[w.term].last != publisher {
				t := &s.terms[w.term]
				t.publishers, t.weight, t.last = t.publishers+1, t.weight+weight, publisher
			}
		}
	}
}

func (s *story) recency(r *report) float64 {
	return 1 / (1 + float64(s.newest.Sub(r.item.Published))/float64(halfLife))
}

func (s *story) say(words []word) {
	s.said = append(s.said, words)
	for _, t := range termsOf(words) {
		s.terms[t].said = true
	}
}

// A tally counts the terms of a sentence by what they do for a summary.
type tally struct {
	onTopic   int     // the headline or most publishers have them
	shared    int     // the headline or another publisher has them
	repeated  int     // an earlier sentence brought them
	fresh     int     // they have not been said
	confirmed int     // they are fresh, and another publisher has them
	gain      float64 // the weight of the confirmed ones
}

func (s *story) tally(c *candidate) (n tally) {
	own := s.recency(c.report)
	for _, number := range c.terms {
		t := s.terms[number]
		if t.headline || t.publishers > max(1, s.publishers/2) {
			n.onTopic++
		}
		if t.headline || t.publishers > 1 {
			n.shared++
		}
		switch {
		case t.headline:
		case t.said:
			n.repeated++
		case t.publishers > 1:
			n.fresh, n.confirmed, n.gain = n.fresh+1, n.confirmed+1, n.gain+math.Sqrt(max(0, t.weight-own))
		default:
			n.fresh++
		}
	}
	return n
}

// score returns what a sentence would add to a summary, or 0 if it will not do.
func (s *story) score(c *candidate, summary []Sentence) float64 {
	n, size := s.tally(c), float64(len(c.terms))
	belongs := n.onTopic >= fewestOnTopic && float64(n.shared) >= leastSharedShare*size
	adds := n.fresh >= fewestNew && float64(n.fresh) >= leastNewShare*size && n.repeated <= mostRepeated
	follows := len(summary) == 0 ||
		n.confirmed >= fewestConfirmed && summary[0].Item.Published.Sub(c.report.item.Published) <= mostEarlier
	if !belongs || !adds || !follows {
		return 0
	}
	if c.place > 0 && !slices.ContainsFunc(c.terms[:subjectTerms], func(t int32) bool { return s.terms[t].said }) {
		return 0 // "The claim comes after…"
	}
	score := (1 + n.gain) * math.Sqrt(float64(n.onTopic)/size) * s.recency(c.report) * math.Pow(laterSentence, float64(c.place))
	for _, chosen := range summary {
		if chosen.Item.Source == c.report.item.Source {
			score *= samePublisher
		}
	}
	return score
}
