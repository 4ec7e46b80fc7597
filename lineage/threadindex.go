package lineage

import (
	"cmp"
	"math"
	"slices"
)

// threads are those that may go on, indexed by their terms.
type threads struct {
	byNumber map[uint64]*Thread
	byTerm   map[uint64]*termUse
	changed  []*Thread
	found    []*coverage // scratch for closest
}

// A termUse lists the weight that each thread gives one term.
type termUse struct {
	weights []termWeight // in no set order
	total   int64        // of their weights
}

// A termWeight is the weight of one term in a coverage.
type termWeight struct {
	*coverage
	weight int64
}

func newThreads(stored []*Thread) *threads {
	all := &threads{byNumber: map[uint64]*Thread{}, byTerm: map[uint64]*termUse{}}
	for _, t := range stored {
		all.byNumber[t.Number], t.topics = t, nil
		for _, c := range t.Coverage {
			terms := c.Terms
			c.thread, c.Terms = t, nil
			all.setTerms(c, terms)
		}
	}
	return all
}

// setTerms replaces a coverage's Terms.
func (all *threads) setTerms(c *coverage, terms profile[uint64]) {
	for _, w := range terms {
		use := all.byTerm[w.Key]
		if use == nil {
			use = new(termUse)
			all.byTerm[w.Key] = use
		}
		use.weights = append(use.weights, termWeight{c, w.Weight})
		use.total += w.Weight
	}
	for _, w := range c.Terms {
		use := all.byTerm[w.Key]
		at := slices.Index(use.weights, termWeight{c, w.Weight})
		last := len(use.weights) - 1
		use.weights[at] = use.weights[last]
		use.weights = use.weights[:last]
		use.total -= w.Weight
		if last == 0 {
			delete(all.byTerm, w.Key)
		}
	}
	c.Terms = terms
	c.squaredNorm = terms.squaredNorm()
}

func (all *threads) remove(t *Thread) {
	for _, c := range t.Coverage {
		all.setTerms(c, nil)
	}
	delete(all.byNumber, t.Number)
}

// A likeness sums up the terms that two threads share.
type likeness struct {
	dot     float64 // the products of their weights
	squares float64 // the squares of those
	owned   float64 // the products again, each times the two threads' share of all the term's weight
}

// closest returns the other thread that is the same subject as some coverage, or nil.
//
// Threads are compared by the pairs of terms that they share, so one name alone
// joins nothing. A term also counts only as far as it is theirs: "Hamas" belongs
// to one thread, and "election" to many.
func (all *threads) closest(c *coverage) (best *Thread) {
	all.found = all.found[:0]
	for _, w := range c.Terms {
		use := all.byTerm[w.Key]
		if use == nil {
			continue
		}
		total := use.total
		if c.thread == nil {
			total += w.Weight // it is not yet among them
		}
		for _, other := range use.weights {
			if other.coverage == c {
				continue
			}
			l := &other.likeness
			product := float64(w.Weight) * float64(other.weight)
			if l.dot == 0 {
				all.found = append(all.found, other.coverage)
			}
			l.dot += product
			l.squares += product * product
			l.owned += product * float64(w.Weight+other.weight) / float64(total)
		}
	}
	highest, articles := sameThread, c.Articles
	if c.thread != nil {
		articles = c.thread.articles()
	}
	for _, other := range all.found {
		l := other.likeness
		other.likeness = likeness{}
		pairs := math.Sqrt(max(l.dot*l.dot-l.squares, 0) / (c.squaredNorm * other.squaredNorm))
		value := 2 * pairs * l.owned / l.dot
		if value < highest {
			continue
		}
		value /= math.Pow(max(min(articles, other.thread.articles())/smallThread, 1), sizePower)
		if value > highest || value == highest && (best == nil || other.thread.Number < best.Number) {
			best, highest = other.thread, value
		}
	}
	return best
}

func (all *threads) markChanged(t *Thread) {
	if !t.changed {
		t.changed = true
		all.changed = append(all.changed, t)
	}
}

// takeChanged returns the threads that have changed since it was last called.
func (all *threads) takeChanged() (changed []*Thread) {
	changed, all.changed = all.changed, nil
	for _, t := range changed {
		t.changed = false
	}
	slices.SortFunc(changed, func(a, b *Thread) int { return cmp.Compare(a.Number, b.Number) })
	return changed
}
