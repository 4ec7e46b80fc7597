// Package summary picks the few sentences of a story's articles that add most to
// its headline. It is pure, and quick enough to run whenever a story is shown.
package summary

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/trackerd/trackerd/stream/lang"
	"github.com/trackerd/trackerd/window"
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
		s.markSaid(best.words)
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
	s.markSaid(words)
	for _, t := range termsOf(words) {
		s.terms[t].headline = true
	}
	return s
}

// publisher identifies who wrote a report. One with no source counts as its own publisher.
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
				t.publishers++
				t.weight += weight
				t.last = publisher
			}
		}
	}
}

func (s *story) recency(r *report) float64 {
	return 1 / (1 + float64(s.newest.Sub(r.item.Published))/float64(halfLife))
}

// markSaid records that the headline or the summary has these words.
func (s *story) markSaid(words []word) {
	s.said = append(s.said, words)
	for _, t := range termsOf(words) {
		s.terms[t].said = true
	}
}

// A termCounts counts the terms of a sentence by what they do for a summary.
type termCounts struct {
	onTopic   int     // the headline or most publishers have them
	shared    int     // the headline or another publisher has them
	repeated  int     // an earlier sentence brought them
	fresh     int     // they have not been said
	confirmed int     // they are fresh, and another publisher has them
	gain      float64 // the weight of the confirmed ones
}

func (s *story) countTerms(c *candidate) (n termCounts) {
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
			n.fresh++
			n.confirmed++
			n.gain += math.Sqrt(max(0, t.weight-own))
		default:
			n.fresh++
		}
	}
	return n
}

// score returns what a sentence would add to a summary, or 0 if it will not do.
func (s *story) score(c *candidate, summary []Sentence) float64 {
	n, size := s.countTerms(c), float64(len(c.terms))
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
