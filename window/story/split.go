package story

import "slices"

// split cuts a story at its weakest seam, if the halves would not have merged.
func (p *Partition) split(s *Story) {
	if s.size < 4 {
		return
	}
	members := p.smallerHalf(s)
	if len(members) < 2 {
		return
	}
	half := p.judge.scratch.gather(members)
	p.judge.scratch.scatter(s.sum)
	affinity := p.judge.withRest(s, half)
	p.judge.scratch.erase(s.sum)
	if affinity < p.sameStoryAt(half.totals, s.without(half.totals, 0)) {
		p.leave(s, half)
		p.Touch(s)
		p.start(half, 0)
	}
}

// smallerHalf approximates the spectral cut of a story's cosine graph, without
// building the graph. Starting from the most central article, each article
// leans as those like it do.
func (p *Partition) smallerHalf(s *Story) []*Article {
	const steps = 3
	degrees, leanings := make([]float32, s.size), make([]float32, s.size)
	var total float32
	p.judge.scratch.scatter(s.sum)
	for i, a := range s.members {
		degrees[i] = float32(p.judge.scratch.withRest(a.weights).dot + 1)
		total += degrees[i]
	}
	p.judge.scratch.erase(s.sum)

	leanings[slices.Index(degrees, slices.Max(degrees))] = 1
	for range steps {
		var mean float32
		for i, a := range s.members {
			mean += leanings[i] * degrees[i] / total
			for _, w := range a.weights {
				p.leaning[w.term] += leanings[i] * float32(w.value)
			}
		}
		for i, a := range s.members {
			pull := -leanings[i] * float32(a.square) / 2 // half of its own stays, which keeps it from swinging
			for _, w := range a.weights {
				pull += p.leaning[w.term] * float32(w.value)
			}
			leanings[i] = pull/degrees[i] - mean
		}
		for _, w := range s.sum {
			p.leaning[w.term] = 0
		}
	}

	var one, other []*Article
	for i, a := range s.members {
		if leanings[i] > 0 {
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
