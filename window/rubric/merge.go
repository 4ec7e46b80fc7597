package rubric

import (
	"math"
	"slices"
)

// A target says which layer is being made, and how many groups it should have.
type target struct {
	top  bool
	want int // so many groups, or 0 for as many as there are
}

// A merger joins groups by their mean cosines.
type merger struct {
	target
	between     [][]float64 // the sum of the cosines between two groups' rows
	sizes       []int
	toAll       []float64 // the sum of a group's cosines with all rows
	total       float64
	minCohesion float64 // the mean cosine below which no group is made
}

// merge joins the most alike groups first, and returns the sets that it made. It
// stops when its target is met or no pair is close enough. It uses up between.
func merge(between [][]float64, sizes []int, to target) [][]int32 {
	m := merger{target: to, between: between, sizes: slices.Clone(sizes), toAll: make([]float64, len(sizes))}
	var live []int
	rows := 0
	for g, size := range sizes {
		for _, sum := range between[g] {
			m.toAll[g] += sum
		}
		m.total += m.toAll[g]
		rows += size
		if size > 0 {
			live = append(live, g)
		}
	}
	m.minCohesion = min(leftoverCosine, leftoverRatio*m.total/float64(rows*rows))

	sets := forest(upTo(len(sizes)))
	for len(live) > max(to.want, 1) {
		x, y, best := 0, 0, math.Inf(-1)
		for i, a := range live {
			for j, b := range live[:i] {
				if rank := m.rank(a, b); rank > best {
					x, y, best = j, i, rank
				}
			}
		}
		if best <= 0 && to.want == 0 && len(live) <= maxRubrics {
			break
		}
		m.join(live[x], live[y])
		sets.join(int32(live[x]), int32(live[y]))
		live = slices.Delete(live, y, y+1)
	}
	return sets.trees()
}

// rank is positive for groups that are close enough to merge, and is then their
// likeness: their mean cosine relative to those within each. Unlike the cosine
// of two centroids, that does not grow with size, so a large group does not swallow the rest. Other
// pairs rank by lift.
func (m *merger) rank(a, b int) float64 {
	cross := m.between[a][b]
	if cross == 0 {
		return -math.MaxFloat64
	}
	lift := cross * m.total / (m.toAll[a] * m.toAll[b])
	likeness := cross / math.Sqrt(m.within(a)*m.within(b))
	n := float64(m.sizes[a] + m.sizes[b])
	cohesion := (m.between[a][a] + m.between[b][b] + 2*cross) / (n * (n - 1))
	related := lift >= clearLift || lift >= 1 && likeness >= relatedLikeness
	oneSubject := likeness >= sameSubjectLikeness && (m.top || cohesion >= sameSubjectCohesion)
	if (related || oneSubject) && cohesion >= m.minCohesion {
		return likeness
	}
	return -1 / lift
}

// within returns the mean cosine of a group's pairs, times its size squared.
func (m *merger) within(g int) float64 {
	n := float64(m.sizes[g])
	if n == 1 || m.between[g][g] < roundingError {
		return 1
	}
	return m.between[g][g] * n / (n - 1)
}

// join adds group b to group a.
func (m *merger) join(a, b int) {
	for g, sum := range m.between[b] {
		m.between[a][g] += sum
	}
	for _, row := range m.between {
		row[a] += row[b]
	}
	m.sizes[a] += m.sizes[b]
	m.toAll[a] += m.toAll[b]
}
