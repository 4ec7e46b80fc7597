package rubric

import (
	"math"
	"slices"
)

// Two groups merge on their lift: their mean cosine, over what chance would
// give groups that are as close to all the articles as these are.
const (
	clearLift = 1.2  // enough on its own
	alike     = 0.4  // the likeness at which any lift above 1 is enough
	same      = 0.65 // the likeness of two parts of one subject, whatever their lift
	story     = 0.1  // below the top, only a subject with this mean cosine is kept whole

	// Leftovers resemble one another just by lacking the big stories' words. A
	// group is such a ragbag if its mean cosine is low both in itself and as a
	// multiple of that of all the articles.
	ragbagCosine, ragbagRatio = 0.012, 2.5
)

// An aim says what a layer is for.
type aim struct {
	top  bool
	want int // so many groups, or 0 for as many as there are
}

// A merger joins groups by their mean cosines.
type merger struct {
	aim
	between [][]float64 // the sum of the cosines between two groups' rows
	sizes   []int
	reaches []float64 // the sum of a group's cosines with all rows
	total   float64
	ragbag  float64 // the mean cosine below which no group is made
}

// merge joins the likest groups first, and returns the sets that it made. It
// stops when its aim is met or no pair is close enough. It uses up between.
func merge(between [][]float64, sizes []int, to aim) [][]int32 {
	m := merger{aim: to, between: between, sizes: slices.Clone(sizes), reaches: make([]float64, len(sizes))}
	var live []int
	rows := 0
	for g, size := range sizes {
		for _, sum := range between[g] {
			m.reaches[g] += sum
		}
		m.total += m.reaches[g]
		if rows += size; size > 0 {
			live = append(live, g)
		}
	}
	m.ragbag = min(ragbagCosine, ragbagRatio*m.total/float64(rows*rows))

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
// of two centroids, that does not grow with size, so nothing snowballs. Other
// pairs rank by lift.
func (m *merger) rank(a, b int) float64 {
	cross := m.between[a][b]
	if cross == 0 {
		return -math.MaxFloat64
	}
	lift := cross * m.total / (m.reaches[a] * m.reaches[b])
	likeness := cross / math.Sqrt(m.within(a)*m.within(b))
	n := float64(m.sizes[a] + m.sizes[b])
	cohesion := (m.between[a][a] + m.between[b][b] + 2*cross) / (n * (n - 1))
	related := lift >= clearLift || lift >= 1 && likeness >= alike
	oneSubject := likeness >= same && (m.top || cohesion >= story)
	if (related || oneSubject) && cohesion >= m.ragbag {
		return likeness
	}
	return -1 / lift
}

// within returns the mean cosine of a group's pairs, times its size squared.
func (m *merger) within(g int) float64 {
	n := float64(m.sizes[g])
	if n == 1 || m.between[g][g] < dust {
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
	m.reaches[a] += m.reaches[b]
}
