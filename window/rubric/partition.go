package rubric

import (
	"math"
	"slices"

	"github.com/trackerd/trackerd/window/vector"
)

const (
	nowhere = -1
	// dust is the most that rounding leaves of a weight added and taken away.
	roundingError = 1e-4
)

// A partition files rows in a few groups, and keeps each group's sum.
type partition struct {
	vectors *vector.Matrix
	homes   []int // by row: its group, or nowhere
	sizes   []int
	squares []float64 // each sum's dot product with itself
	sums    []float32 // term after term, so that one pass over a row meets every group
}

func newPartition(vectors *vector.Matrix, groups int) *partition {
	return &partition{
		vectors: vectors,
		homes:   slices.Repeat([]int{nowhere}, vectors.Len()),
		sizes:   make([]int, groups),
		squares: make([]float64, groups),
		sums:    make([]float32, vectors.Width*groups),
	}
}

// weights returns a term's weight in each group's sum.
func (p *partition) weights(term int32) []float32 {
	return p.sums[int(term)*len(p.sizes):][:len(p.sizes)]
}

// move files a row in another group.
func (p *partition) move(row, to int) {
	if from := p.homes[row]; from != nowhere {
		p.add(row, from, -1)
	}
	p.add(row, to, 1)
	p.homes[row] = to
}

func (p *partition) add(row, group int, times float32) {
	var growth float32
	for _, c := range p.vectors.Row(row) {
		sum, v := &p.weights(c.Index)[group], times*c.Value
		growth += v * (2**sum + v)
		*sum += v
	}
	p.squares[group] = max(0, p.squares[group]+float64(growth))
	p.sizes[group] += int(times)
}

// A fit scores a row against a sum without it, from their dot product and
// their squares. It must rise with dot.
type fit func(dot, row, sum float64) float64

// lengthGain is how much longer the row makes the sum. It favours small groups,
// so it fills all of them.
func lengthGain(dot, row, sum float64) float64 { return math.Sqrt(sum+2*dot+row) - math.Sqrt(sum) }

// cosine lets groups be of any size.
func cosine(dot, _, sum float64) float64 { return dot / math.Sqrt(sum+emptySquare) }

// refile moves each row in turn to the group that it fits best, until few move.
func (p *partition) refile(passes int, score fit) {
	dots := make([]float32, len(p.sizes))
	for range passes {
		moved := 0
		for row, home := range p.homes {
			if best := p.choose(row, score, dots); best != home {
				p.move(row, best)
				moved++
			}
		}
		if moved <= len(p.homes)/settledOneIn {
			return
		}
	}
}

// choose returns the group that a row fits best. The strongest shared term
// counts half, since one word ("game") often has two senses.
func (p *partition) choose(row int, score fit, dots []float32) int {
	v, home := p.vectors.Row(row), p.homes[row]
	p.multiply(v, dots)
	own, best, bestFit := float64(v.Square()), home, 0.0
	if home != nowhere {
		dot := max(0, float64(dots[home])-own)
		bestFit = score(dot-float64(p.strongest(row, home).Value)/2, own, max(0, p.squares[home]-2*dot-own))
	}
	for g, dot := range dots {
		// Few groups come close enough to be worth the search for that term.
		if g == home || score(float64(dot), own, p.squares[g]) <= bestFit {
			continue
		}
		if fit := score(float64(dot-p.strongest(row, g).Value/2), own, p.squares[g]); fit > bestFit {
			best, bestFit = g, fit
		}
	}
	return best
}

// multiply sets dots to v's dot product with each group's sum. Most of the
// time goes here, and four terms at once halve it.
func (p *partition) multiply(v vector.Vector, dots []float32) {
	clear(dots)
	for ; len(v) >= 4; v = v[4:] {
		n := len(dots)
		a, b, c, d := p.weights(v[0].Index)[:n], p.weights(v[1].Index)[:n], p.weights(v[2].Index)[:n], p.weights(v[3].Index)[:n]
		ta, tb, tc, td := v[0].Value, v[1].Value, v[2].Value, v[3].Value
		for g := range dots {
			dots[g] += ta*a[g] + tb*b[g] + (tc*c[g] + td*d[g])
		}
	}
	for _, c := range v {
		for g, weight := range p.weights(c.Index) {
			dots[g] += c.Value * weight
		}
	}
}

// strongest returns the largest part of a row's dot product with the other
// rows of a group: its size, and its place in the row.
func (p *partition) strongest(row, group int) (part vector.Cell) {
	var own float32
	if p.homes[row] == group {
		own = 1
	}
	sums, groups := p.sums, len(p.sizes)
	for i, c := range p.vectors.Row(row) {
		if v := c.Value * (sums[int(c.Index)*groups+group] - own*c.Value); v > part.Value {
			part = vector.Cell{Index: int32(i), Value: v}
		}
	}
	return part
}

// similarities returns, for every two groups, the sum of the cosines between
// their rows. A row is not compared with itself.
func (p *partition) similarities() [][]float64 {
	between := make([][]float64, len(p.sizes))
	for g := range between {
		between[g] = make([]float64, len(p.sizes))
	}
	var withTerm []int
	for term := range int32(p.vectors.Width) {
		weights := p.weights(term)
		withTerm = withTerm[:0]
		for g, weight := range weights {
			if weight > roundingError {
				withTerm = append(withTerm, g)
			}
		}
		for _, a := range withTerm {
			for _, b := range withTerm {
				between[a][b] += float64(weights[a] * weights[b])
			}
		}
	}
	for row, g := range p.homes {
		if g != nowhere {
			between[g][g] = max(0, between[g][g]-float64(p.vectors.Row(row).Square()))
		}
	}
	return between
}

// regroup returns the partition in which each set of groups is one.
func (p *partition) regroup(sets [][]int32) *partition {
	setOf, merged := homes(sets, len(p.sizes)), newPartition(p.vectors, len(sets))
	for row, g := range p.homes {
		if g != nowhere {
			merged.move(row, int(setOf[g]))
		}
	}
	return merged
}

// members returns the groups of two or more rows that belong where they are.
func (p *partition) members() [][]int32 {
	members := make([][]int32, len(p.sizes))
	for row, g := range p.homes {
		if g != nowhere && p.belongs(row) {
			members[g] = append(members[g], int32(row))
		}
	}
	return slices.DeleteFunc(members, func(rows []int32) bool { return len(rows) < 2 })
}

// belongs reports whether more than one term ties a row to its group.
func (p *partition) belongs(row int) bool {
	home := p.homes[row]
	skipped := int(p.strongest(row, home).Index)
	var inside float32
	for i, c := range p.vectors.Row(row) {
		if i != skipped {
			inside += c.Value * (p.weights(c.Index)[home] - c.Value)
		}
	}
	return inside >= minSupport
}
