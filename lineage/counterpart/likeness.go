package counterpart

import (
	"cmp"
	"math"
	"slices"

	"github.com/trackerd/trackerd/window/vector"
)

// Likeness says how far two numbered stories in different languages are one,
// from 0 to 1. It is the cosine of their sounds, discounted where it rests on
// one term, on few reports, or on stories that are apart in time.
func (x *Index) Likeness(one, other uint64) float64 {
	a, b := x.stories[min(one, other)], x.stories[max(one, other)]
	var squareA, squareB float64
	for _, h := range b.profile {
		h.other = h.weightAgainst(b.language, a.language)
		squareB += h.other * h.other
	}
	var dot, best, ofTerm float64
	for i, h := range a.profile {
		if i > 0 && h.term != a.profile[i-1].term {
			ofTerm = 0
		}
		weight := h.weightAgainst(a.language, b.language)
		squareA += weight * weight
		dot += weight * h.other
		ofTerm += weight * h.other
		best = max(best, ofTerm)
	}
	for _, h := range b.profile {
		h.other = 0
	}
	if dot == best {
		return 0
	}
	cosine := (dot - oneTermDiscount*best) / math.Sqrt(squareA*squareB)
	apart := (a.time - b.time) / (halfApart * x.windowLength)
	return cosine * a.sizeDiscount() * b.sizeDiscount() / (1 + apart*apart)
}

func (s *story) sizeDiscount() float64 { return 1 - smallStory/float64(s.reports) }

// weightAgainst returns a sound's weight in a story, for a comparison with one in another language.
func (h storySound) weightAgainst(own, other *language) float64 {
	here, there := h.in(own).articles, h.in(other).articles
	if there == 0 {
		return h.weight * untranslated * own.rarity(here)
	}
	return h.weight * min(own.rarity(here), other.rarity(there))
}

// rarity returns the inverse document frequency of a sound that so many articles have.
func (l *language) rarity(articles int) float64 {
	return float64(vector.Log(l.articles+unseenArticles) - vector.Log(min(articles, l.articles)))
}

// Nearest returns the few stories in each other language that share most with
// the numbered one. It passes over sounds that many stories have, so that its
// cost does not grow with the window.
func (x *Index) Nearest(number uint64) (numbers []uint64) {
	s := x.stories[number]
	for _, l := range x.languages {
		if l != s.language {
			for _, other := range s.nearest(l) {
				numbers = append(numbers, other.number)
			}
		}
	}
	slices.Sort(numbers)
	return numbers
}

func (s *story) nearest(l *language) (best []*story) {
	var found []*story
	for _, h := range s.profile {
		holders := h.in(l).stories
		if len(holders) > commonSound {
			continue
		}
		for _, other := range holders {
			if other.estimate == 0 {
				found = append(found, other.story)
			}
			other.estimate += h.weight * other.weight / math.Sqrt(float64(len(holders)))
		}
	}
	nearer := func(a, b *story) int {
		return cmp.Or(cmp.Compare(b.estimate, a.estimate), cmp.Compare(a.number, b.number))
	}
	for _, other := range found {
		if len(best) < triedStories || nearer(other, best[triedStories-1]) < 0 {
			at, _ := slices.BinarySearchFunc(best, other, nearer)
			best = slices.Insert(best[:min(len(best), triedStories-1)], at, other)
		}
	}
	for _, other := range found {
		other.estimate = 0
	}
	return best
}
