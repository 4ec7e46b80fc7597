// Package story sharpens islands into stories: groups of articles on one event.
package story

import (
	"math"
	"slices"

	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/terms"
	"github.com/trackerd/trackerd/window/vector"
)

// A Story is articles on one event. It names articles and terms by their
// numbers in the corpus.
type Story struct {
	Articles []int32 // the most typical first
	Also     []int32 // those that belong here second
	Terms    []int32 // most telling first
	Links    []island.Link
	Cohesion float64
}

var (
	kTerms    = float32(25)
	kFirst    = float32(120)
	kTitle    = float32(1)
	kName     = float32(1)
	kLone     = float32(0.5)
	kDecay    = float32(0)
	kIdfPow   = float32(1)
	kIdfMax   = float32(20)
	kTfPow    = float32(1)
	kTs       = float32(0.001)
	kRounds   = float32(3)
	kDissolve = float32(0.05)
	kJoin     = float32(0.3)
	kJoinAbs  = float32(0)
	kPair     = float32(0.3)
	kMerge    = float32(0.45)
	kMergeAbs = float32(0)
	kMergePow = float32(0.5)
	kMovePow  = float32(0.5)
	kSizePow  = float32(0)
	kMerges   = float32(1)
	kDepth    = float32(48)
	kNeed     = float32(1)
	kPrior    = float32(0.3)
	kShrink   = float32(0)
	kSeed     = float32(1)
)

func pow(x, y float32) float32 {
	if y == 1 {
		return x
	}
	if y == 0 {
		return 1
	}
	if y == 0.5 {
		return float32(math.Sqrt(float64(x)))
	}
	return float32(math.Pow(float64(x), float64(y)))
}

func weigh(c *terms.Corpus) (vectors, counts *vector.Matrix) {
	df := c.Counts.Frequencies()
	idf := vector.IDF(df, len(c.Texts))
	for t := range idf {
		idf[t] = pow(min(idf[t], kIdfMax), kIdfPow)
		if df[t] == 1 {
			idf[t] *= kLone
		}
	}
	size := min(len(c.Counts.Cells), len(c.Texts)*int(kTerms))
	vectors, counts = vector.NewMatrix(len(df), size), vector.NewMatrix(len(df), size)
	var v vector.Vector
	for d, text := range c.Texts {
		row := c.Counts.Row(d)
		v = v[:0]
		for place, use := range text.Uses() {
			if place >= int(kFirst) {
				break
			}
			w := pow(vector.Damp(float32(use.Count)), kTfPow) * idf[row[place].Index] / (1 + kDecay*float32(place))
			if use.InTitle {
				w *= kTitle
			}
			if use.Name {
				w *= kName
			}
			v = append(v, vector.Cell{Index: int32(place), Value: w})
		}
		top := v.Heaviest(int(kTerms))
		top.Normalize()
		for _, cell := range top {
			use := row[cell.Index]
			counts.Cells = append(counts.Cells, use)
			if df[use.Index] > 1 {
				vectors.Cells = append(vectors.Cells, vector.Cell{Index: use.Index, Value: cell.Value})
			}
		}
		counts.EndRow()
		vectors.EndRow()
	}
	return vectors, counts
}

const none = -1

type partition struct {
	vectors  *vector.Matrix
	self     []float32
	home     []int32
	groups   [][]int32
	sums     *vector.Matrix
	cohesion []float32
	index    *vector.Index
}

func (p *partition) regroup() {
	sizes := make([]int32, 2*len(p.home)+1)
	for _, h := range p.home {
		if h != none {
			sizes[h]++
		}
	}
	number := make([]int32, len(sizes))
	p.groups = p.groups[:0]
	backing := make([]int32, len(p.home))
	for d, h := range p.home {
		if h == none || sizes[h] < 2 {
			p.home[d] = none
			continue
		}
		if number[h] == 0 {
			p.groups = append(p.groups, backing[:0:sizes[h]])
			backing = backing[sizes[h]:]
			number[h] = int32(len(p.groups))
		}
		g := number[h] - 1
		p.home[d], p.groups[g] = g, append(p.groups[g], int32(d))
	}
	p.sums = p.vectors.Sums(p.groups)
	p.cohesion = p.cohesion[:0]
	means := vector.NewMatrix(p.sums.Width, len(p.sums.Cells))
	for g, group := range p.groups {
		pairs, n := p.sums.Row(g).Square(), float32(len(group))
		for _, d := range group {
			pairs -= p.self[d]
		}
		p.cohesion = append(p.cohesion, max(pairs/(n*(n-1)), 1e-6))
		means.Append(p.sums.Row(g))
		means.Row(g).Scale(1 / n)
	}
	p.sums = means
	p.index = vector.NewIndex(means, int(kDepth))
}

func (p *partition) scale(g int32) float32 {
	n := float32(len(p.groups[g])) - 1
	return (p.cohesion[g]*n + kPrior*kShrink) / (n + kShrink)
}

func (p *partition) move() {
	inv := make([]float32, len(p.groups))
	floor := make([]float32, len(p.groups))
	for g := range inv {
		inv[g] = pow(float32(len(p.groups[g])), kSizePow) / pow(p.scale(int32(g)), kMovePow)
		floor[g] = max(kJoin*p.scale(int32(g)), kJoinAbs)
		if p.cohesion[g] < kDissolve {
			floor[g] = 9
		}
	}
	p.index.Search(p.vectors, func(d int, dots vector.Vector) {
		best, bestScore := int32(none), float32(0)
		for _, c := range dots {
			sim := c.Value
			if c.Index == p.home[d] {
				n := float32(len(p.groups[c.Index]))
				sim = (sim*n - p.self[d]) / (n - 1)
			}
			if score := sim * inv[c.Index]; score > bestScore && sim >= floor[c.Index] {
				best, bestScore = c.Index, score
			}
		}
		p.home[d] = best
	})
}

func (p *partition) pair() {
	var left []int32
	for d, h := range p.home {
		if h == none {
			left = append(left, int32(d))
		}
	}
	loners := p.vectors.Pick(left)
	nearest := make([]int32, len(left))
	vector.NewIndex(loners, int(kDepth)).Search(loners, func(i int, dots vector.Vector) {
		best := vector.Cell{Index: none, Value: kPair}
		for _, c := range dots {
			if c.Value > best.Value && int(c.Index) != i {
				best = c
			}
		}
		nearest[i] = best.Index
	})
	for i, j := range nearest {
		if j != none && nearest[j] == int32(i) {
			p.home[left[i]] = int32(len(p.groups)) + min(int32(i), j)
		}
	}
}

func (p *partition) merge() bool {
	nearest := make([]int32, len(p.groups))
	inv := make([]float32, len(p.groups))
	for g := range inv {
		inv[g] = 1 / pow(p.scale(int32(g)), kMergePow) * pow(0.25, kMergePow-0.5)
	}
	p.index.Search(p.sums, func(g int, dots vector.Vector) {
		best := vector.Cell{Index: none, Value: kMerge}
		for _, c := range dots {
			if a := c.Value * inv[g] * inv[c.Index]; a > best.Value && int(c.Index) != g && c.Value > kMergeAbs {
				best = vector.Cell{Index: c.Index, Value: a}
			}
		}
		nearest[g] = best.Index
	})
	merged := false
	for g, h := range nearest {
		if h != none && h < int32(g) && nearest[h] == int32(g) {
			for _, d := range p.groups[g] {
				p.home[d] = h
			}
			merged = true
		}
	}
	return merged
}

// Find returns the stories of a corpus.
func Find(c *terms.Corpus) []Story {
	vectors, counts := weigh(c)
	n := len(c.Texts)
	graph := island.NewGraph(counts, island.Options{Support: 2, Key: c.Key})
	p := &partition{vectors: vectors, home: slices.Repeat([]int32{none}, n), self: make([]float32, n)}
	for d := range n {
		p.self[d] = vectors.Row(d).Square()
	}
	votes, best := make([]int32, n), make([]int32, n)
	var support []int32
	for i, isl := range graph.Islands(island.L, max(2, int(kTs*float32(n)))) {
		if kSeed == 0 || i >= 2*n {
			break
		}
		for _, l := range isl.Links {
			support = graph.Support(support[:0], l)
			for _, d := range support {
				votes[d]++
			}
		}
		for _, d := range isl.Documents {
			if votes[d] > best[d] {
				best[d], p.home[d] = votes[d], int32(i)
			}
			votes[d] = 0
		}
	}
	p.regroup()
	for range int(kRounds) {
		p.move()
		p.pair()
		p.regroup()
		for range int(kMerges) {
			if !p.merge() {
				break
			}
			p.regroup()
		}
	}
	p.move()
	p.regroup()

	stories := make([]Story, len(p.groups))
	for _, l := range graph.Links {
		support = graph.Support(support[:0], l)
		leader, lead := int32(none), 0
		for _, d := range support {
			if lead == 0 {
				leader = p.home[d]
			}
			if lead--; p.home[d] == leader {
				lead += 2
			}
		}
		own := 0
		for _, d := range support {
			if p.home[d] == leader {
				own++
			}
		}
		if leader != none && 2*own > len(support) {
			stories[leader].Links = append(stories[leader].Links, l)
		}
	}
	for g := range stories {
		s := &stories[g]
		s.Articles, s.Cohesion = p.groups[g], float64(p.cohesion[g])
		top := p.sums.Row(g).Heaviest(10)
		top.Sort()
		for _, c := range top {
			s.Terms = append(s.Terms, c.Index)
		}
	}
	return slices.DeleteFunc(stories, func(s Story) bool { return len(s.Links) < int(kNeed) })
}
