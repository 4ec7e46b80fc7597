package story

import (
	"slices"
	"sync"

	"github.com/trackerd/trackerd/window/terms"
	"github.com/trackerd/trackerd/window/vector"
)

// An index finds the earlier articles that are like a new one.
type index struct {
	postings [][]posting // by term, in order of rank
	articles []*Article  // by slot
	free     []int32     // slots
}

type posting struct {
	slot  int32
	value int32
}

// add indexes an article. It returns how many earlier ones have each of its terms.
func (x *index) add(a *Article, all *terms.Frequencies) (earlier []int32) {
	x.postings = append(x.postings, make([][]posting, all.Width()-len(x.postings))...)
	slot := int32(len(x.articles))
	if last := len(x.free) - 1; last >= 0 {
		slot, x.free = x.free[last], x.free[:last]
		x.articles[slot] = a
	} else {
		x.articles = append(x.articles, a)
	}
	a.slot = slot
	earlier = make([]int32, len(a.weights))
	for i, w := range a.weights {
		list := x.postings[w.term]
		if list == nil {
			list = make([]posting, 0, all.TextsWith(w.term))
		}
		earlier[i] = int32(len(list))
		x.postings[w.term] = append(list, posting{slot, w.value})
	}
	return earlier
}

func (x *index) remove(a *Article) {
	for _, w := range a.weights {
		list := x.postings[w.term]
		at := 0
		for list[at].slot != a.slot {
			at++
		}
		copy(list[1:], list[:at]) // it is among the oldest, so few move
		x.postings[w.term] = list[1:]
	}
	x.articles[a.slot] = nil
	x.free = append(x.free, a.slot)
}

// neighbourSearches keeps scratch space, whose size is the window's, from one close to the next.
var neighbourSearches = sync.Pool{New: func() any { return new(neighbourSearch) }}

// A neighbourSearch finds articles' neighbours. It is for one goroutine.
type neighbourSearch struct {
	dots    []int32 // by slot; zero between uses
	touched []int32
	leading vector.Vector
}

// findNeighbours sets an article's neighbours. It goes by the article's heaviest terms
// and their latest uses, so its cost does not grow with the window.
func (s *neighbourSearch) findNeighbours(x *index, a *Article, earlier []int32) {
	s.dots = append(s.dots, make([]int32, max(len(x.articles)-len(s.dots), 0))...)
	s.leading, s.touched = s.leading[:0], s.touched[:0]
	for i, w := range a.weights {
		if earlier[i] > 0 {
			s.leading = append(s.leading, vector.Cell{Index: int32(i), Value: float32(w.value)})
		}
	}
	for _, c := range s.leading.Heaviest(searchTerms) {
		w, end := a.weights[c.Index], earlier[c.Index]
		for _, p := range x.postings[w.term][max(end-searchDepth, 0):end] {
			if s.dots[p.slot] == 0 {
				s.touched = append(s.touched, p.slot)
			}
			s.dots[p.slot] += w.value * p.value
		}
	}

	type match struct {
		*Article
		dot int32
	}
	best := make([]match, 0, 16)
	for _, slot := range s.touched {
		dot := s.dots[slot]
		s.dots[slot] = 0
		if float64(dot) < nearAt*unit*unit || len(best) == neighbours && dot < best[neighbours-1].dot {
			continue
		}
		m := match{x.articles[slot], dot}
		at := 0
		for at < len(best) && (best[at].dot > dot || best[at].dot == dot && best[at].Rank > m.Rank) {
			at++
		}
		best = slices.Insert(best, at, m)
		best = best[:min(len(best), neighbours)]
	}
	a.near, a.Near = make([]*Article, len(best)), make([]uint64, len(best))
	for i, m := range best {
		a.near[i], a.Near[i] = m.Article, m.Rank
	}
}
