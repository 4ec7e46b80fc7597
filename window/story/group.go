package story

// A group is some articles, and the sum of their vectors.
type group struct {
	members []*Article // in order of rank
	sum     []weight   // in no set order
	totals
}

// Totals are all that an affinity needs of a group, besides its dot products.
type totals struct {
	size    int
	square  int64 // the sum's dot product with itself
	squares int64 // the sum of each member's dot product with itself
	times   int64 // the sum of the members' times
	latest  int64 // if it is not 0, the latest that the group's time can be
}

// alone returns the group of the first of some articles. It shares their memory.
func alone(articles []*Article) group {
	a := articles[0]
	return group{articles[:1:1], a.weights, totals{size: 1, square: a.square, squares: a.square, times: a.Time}}
}

// time returns the mean time of the members, within its limit.
func (t totals) time() float64 {
	mean := float64(t.times) / float64(t.size)
	if t.latest != 0 {
		return min(mean, float64(t.latest))
	}
	return mean
}

// pairs returns the sum of the cosines of all ordered pairs of members.
func (t totals) pairs() float64 { return float64(t.square-t.squares) / (unit * unit) }

// cohesion returns the mean cosine of two members.
func (t totals) cohesion() float64 { return t.pairs() / float64(t.size*(t.size-1)) }

// without returns the totals of the rest, given a part and its dot product with them.
func (t totals) without(part totals, dot int64) totals {
	return totals{
		size:    t.size - part.size,
		square:  t.square - part.square - 2*dot,
		squares: t.squares - part.squares,
		times:   t.times - part.times,
		latest:  t.latest,
	}
}

// A dense vector has a value for every term. It is zero between uses.
type dense []int32

// scatter copies weights into the vector. The caller must erase them after use.
func (d dense) scatter(weights []weight) {
	for _, w := range weights {
		d[w.term] = w.value
	}
}

func (d dense) erase(weights []weight) {
	for _, w := range weights {
		d[w.term] = 0
	}
}

// An overlap is a dot product, and the most that any one term gives to it.
type overlap struct{ dot, best int64 }

func (o overlap) plus(a, b int32) overlap {
	part := int64(a) * int64(b)
	return overlap{o.dot + part, max(o.best, part)}
}

// with returns the overlap of the scattered vector with another.
func (d dense) with(weights []weight) (o overlap) {
	for _, w := range weights {
		o = o.plus(w.value, d[w.term]) // a test for zero would cost more than it saves
	}
	return o
}

// withRest is with for a vector that is a part of the scattered one, and is
// left out of it.
func (d dense) withRest(part []weight) (o overlap) {
	for _, w := range part {
		o = o.plus(w.value, d[w.term]-w.value)
	}
	return o
}

// groupOf returns the group of some articles, which are in order of rank.
func (d dense) groupOf(members []*Article) group {
	if len(members) == 1 {
		return alone(members)
	}
	g := group{members: members, sum: make([]weight, 0, min(len(members), 8)*vectorTerms)}
	for _, a := range members {
		g.size++
		g.squares += a.square
		g.times += a.Time
		for _, w := range a.weights {
			if d[w.term] == 0 {
				g.sum = append(g.sum, weight{term: w.term})
				d[w.term] = int32(len(g.sum))
			}
			total := &g.sum[d[w.term]-1]
			total.value += w.value
			total.articles++
		}
	}
	for _, w := range g.sum {
		g.square += int64(w.value) * int64(w.value)
	}
	d.erase(g.sum)
	return g
}

// addPart adds a part to a group's sum and totals, or with a sign of -1 takes it
// out. It leaves the members to the caller.
func (d dense) addPart(g *group, part group, sign int32) {
	for i, w := range part.sum {
		d[w.term] = int32(i + 1)
	}
	sum := g.sum[:0]
	if g.size == 1 {
		sum = make([]weight, 0, len(g.sum)+len(part.sum)) // g.sum is the article's own weights, which must not change
	}
	for _, w := range g.sum {
		if at := d[w.term]; at > 0 {
			w.value += sign * part.sum[at-1].value
			w.articles += sign * part.sum[at-1].articles
			d[w.term] = 0
		}
		if w.articles > 0 {
			sum = append(sum, w)
		}
	}
	for _, w := range part.sum {
		if d[w.term] > 0 {
			sum = append(sum, w)
			d[w.term] = 0
		}
	}
	g.sum, g.square = sum, 0
	for _, w := range sum {
		g.square += int64(w.value) * int64(w.value)
	}
	g.size += int(sign) * part.size
	g.squares += int64(sign) * part.squares
	g.times += int64(sign) * part.times
}
