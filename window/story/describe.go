package story

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/trackerd/trackerd/window/chance"
	"github.com/trackerd/trackerd/window/island"
)

// Cohesion returns the mean cosine of two members, which for one alone is 1.
func (s *Story) Cohesion() float64 {
	if s.size == 1 {
		return 1
	}
	return min(s.cohesion(), 1)
}

// IsSupported reports whether a story is more than a coincidence of two articles.
func (p *Partition) IsSupported(s *Story) bool {
	return s.size > 2 || s.size == 2 && s.cohesion() >= p.caution*pairAt
}

// A Describer tells what a partition's stories are about. It is for one
// goroutine, but several may work while the partition does not change.
type Describer struct {
	*Partition
	own comparer // has its own scratch space
}

// NewDescriber returns a describer of the partition's stories.
func (p *Partition) NewDescriber() *Describer { return &Describer{p, comparer{Partition: p}} }

// comparer returns the describer's own, with room for every term.
func (d *Describer) comparer() *comparer {
	d.own.scratch = append(d.own.scratch, make(dense, d.Frequencies.Width()-len(d.own.scratch))...)
	return &d.own
}

// Terms returns up to n of the terms that a story's articles have in common,
// the most telling first.
func (d *Describer) Terms(s *Story, n int) []int32 {
	top := d.topTerms(s, n, func(w weight) float64 {
		if int(w.articles) < min(s.size, 2) {
			return 0
		}
		return float64(w.value)
	})
	terms := make([]int32, len(top))
	for i, t := range top {
		terms[i] = t.Term
	}
	return terms
}

// Subject returns what a story is about, as opposed to what has happened: the
// terms that many of its articles have, however common, and above all its names.
func (d *Describer) Subject(s *Story) []ScoredTerm {
	return d.topTerms(s, subjectTerms, func(w weight) float64 {
		return math.Sqrt(float64(w.articles)/float64(s.size)) * (plainWordWeight + (1-plainWordWeight)*d.Capitals.Name(w.term))
	})
}

// A ScoredTerm is a term and its score.
type ScoredTerm struct {
	Term  int32
	Score float64
}

// topTerms returns the n terms of a story that score highest. It leaves out numbers,
// and those that score 0.
func (d *Describer) topTerms(s *Story, n int, score func(weight) float64) []ScoredTerm {
	top := make([]ScoredTerm, 0, n+1)
	for _, w := range s.sum {
		t := ScoredTerm{w.term, score(w)}
		if t.Score == 0 || len(top) == n && t.Score < top[n-1].Score || d.Frequencies.IsNumber(t.Term) {
			continue
		}
		at := len(top)
		for at > 0 && d.comesBefore(t, top[at-1]) {
			at--
		}
		top = slices.Insert(top, at, t)
		top = top[:min(len(top), n)]
	}
	return top
}

// comesBefore reports whether a comes before b. It breaks ties by key,
// since the terms' numbers differ from run to run.
func (d *Describer) comesBefore(a, b ScoredTerm) bool {
	return a.Score > b.Score || a.Score == b.Score && d.Frequencies.Key(a.Term) < d.Frequencies.Key(b.Term)
}

// Links returns the links among a story's first terms, strongest first: the
// pairs that are together in its articles too often for chance, given how
// common each is in the window.
func (d *Describer) Links(s *Story, terms []int32) []island.Link {
	terms = terms[:min(len(terms), linkTerms)]
	together := d.countPairs(s, terms)
	all := &d.Frequencies
	rates := make([]chance.Rate, len(terms))
	for i, t := range terms {
		rates[i] = chance.NewRate(float64(all.TextsWith(t)) / (float64(all.Texts) + linkUnseen))
	}
	var links []island.Link
	for pair, n := range together {
		if n < 2 {
			continue
		}
		i, j := pair/len(terms), pair%len(terms)
		a, b := terms[i], terms[j]
		logP := max(rates[i].LogAtLeast(n, all.TextsWith(b)), rates[j].LogAtLeast(n, all.TextsWith(a)))
		if logP >= math.Log(linkChance) {
			continue
		}
		if all.Key(a) > all.Key(b) {
			a, b = b, a
		}
		links = append(links, island.Link{A: a, B: b, LogP: logP})
	}
	slices.SortStableFunc(links, func(x, y island.Link) int { return cmp.Compare(x.LogP, y.LogP) })
	return links
}

// countPairs returns how many of a story's articles have each pair of the terms.
// The count for terms i < j is at i*len(terms)+j.
func (d *Describer) countPairs(s *Story, terms []int32) []int {
	together := make([]int, len(terms)*len(terms))
	bitOf := d.comparer().scratch
	for i, term := range terms {
		bitOf[term] = 1 << i
	}
	for _, a := range s.members {
		var held uint
		for _, w := range a.weights {
			held |= uint(bitOf[w.term])
		}
		for ; held != 0; held &= held - 1 {
			for later := held & (held - 1); later != 0; later &= later - 1 {
				together[bits.TrailingZeros(held)*len(terms)+bits.TrailingZeros(later)]++
			}
		}
	}
	for _, term := range terms {
		bitOf[term] = 0
	}
	return together
}

// Fits returns each member's affinity with the rest of its story.
func (d *Describer) Fits(s *Story) []float64 {
	if s.size == 1 {
		return []float64{1}
	}
	return d.comparer().fits(s)
}

// SecondStory returns another story that an article would have joined, or nil.
func (d *Describer) SecondStory(a *Article) *Story {
	return d.comparer().closest(alone([]*Article{a}), func(s *Story) float64 {
		if s.size == 1 {
			return math.Inf(1)
		}
		return relaxedMergeAt
	})
}
