package story

import (
	"slices"
	"sort"
	"sync"

	"github.com/trackerd/trackerd/window/vector"
)

// An index finds the earlier articles that are like a new one.
type index struct {
	postings [][]posting // by term, in order of rank
	articles []*Article  // by slot
	free     []int32     // slots
}

type posting struct {
	rank  uint32 // the low bits, which are enough to compare those of one window
	slot  int32
	value int32
}

func (x *index) add(a *Article, width int) {
	x.postings = append(x.postings, make([][]posting, width-len(x.postings))...)
	slot := int32(len(x.articles))
	if last := len(x.free) - 1; last >= 0 {
		slot, x.free = x.free[last], x.free[:last]
		x.articles[slot] = a
	} else {
		x.articles = append(x.articles, a)
	}
	a.slot = slot
	for _, w := range a.weights {
		x.postings[w.term] = append(x.postings[w.term], posting{uint32(a.Rank), slot, w.value})
	}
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

// before returns the latest postings of a term that came before an article.
func (x *index) before(a *Article, term int32) []posting {
	list := x.postings[term]
	end := sort.Search(len(list), func(i int) bool { return int32(list[i].rank-uint32(a.Rank)) >= 0 })
	return list[max(end-searchDepth, 0):end]
}

// searches keeps scratch space, whose size is the window's, from one close to the next.
var searches = sync.Pool{New: func() any { return new(search) }}

// A search finds articles' neighbours. It is for one goroutine.
type search struct {
	dots    []int32 // by slot; zero between uses
	touched []int32
	leading vector.Vector
}

// link sets an article's neighbours. It goes by the article's heaviest terms
// and their latest uses, so its cost does not grow with the window.
func (s *search) link(x *index, a *Article) {
	s.dots = append(s.dots, make([]int32, max(len(x.articles)-len(s.dots), 0))...)
	s.leading, s.touched = s.leading[:0], s.touched[:0]
	for i, w := range a.weights {
		if x.postings[w.term][0].slot != a.slot {
			s.leading = append(s.leading, vector.Cell{Index: int32(i), Value: float32(w.value)})
		}
	}
	for _, c := range s.leading.Heaviest(searchTerms) {
		w := a.weights[c.Index]
		for _, p := range x.before(a, w.term) {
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
		m, at := match{x.articles[slot], dot}, 0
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
