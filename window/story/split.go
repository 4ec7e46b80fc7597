package story

import "slices"

// split cuts a story in two, if its least alike halves would not have merged.
func (p *Partition) split(s *Story) {
	if s.size < 4 {
		return
	}
	members := p.smallerHalf(s)
	if len(members) < 2 {
		return
	}
	half := p.comparer.scratch.groupOf(members)
	p.comparer.scratch.scatter(s.sum)
	affinity := p.comparer.withRest(s, half)
	p.comparer.scratch.erase(s.sum)
	if affinity < p.sameStoryAt(half.totals, s.without(half.totals, 0)) {
		p.leave(s, half)
		p.MarkChanged(s)
		p.start(half, 0)
	}
}

// smallerHalf approximates the spectral cut of a story's cosine graph, without
// building the graph. It gives the most central article a score, and lets scores
// spread to similar articles. The sign of an article's score is then its half.
func (p *Partition) smallerHalf(s *Story) []*Article {
	degrees, scores := make([]float32, s.size), make([]float32, s.size)
	var total float32
	p.comparer.scratch.scatter(s.sum)
	for i, a := range s.members {
		degrees[i] = float32(p.comparer.scratch.withRest(a.weights).dot + 1)
		total += degrees[i]
	}
	p.comparer.scratch.erase(s.sum)

	scores[slices.Index(degrees, slices.Max(degrees))] = 1
	for range splitSteps {
		var mean float32
		for i, a := range s.members {
			mean += scores[i] * degrees[i] / total
			for _, w := range a.weights {
				p.termScores[w.term] += scores[i] * float32(w.value)
			}
		}
		for i, a := range s.members {
			received := -scores[i] * float32(a.square) / 2 // keeping half of its own score stops it from oscillating
			for _, w := range a.weights {
				received += p.termScores[w.term] * float32(w.value)
			}
			scores[i] = received/degrees[i] - mean
		}
		for _, w := range s.sum {
			p.termScores[w.term] = 0
		}
	}

	var one, other []*Article
	for i, a := range s.members {
		if scores[i] > 0 {
			one = append(one, a)
		} else {
			other = append(other, a)
		}
	}
	if len(one) < len(other) {
		return one
	}
	return other
}
