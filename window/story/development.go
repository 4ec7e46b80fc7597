package story

import (
	"cmp"
	"slices"
)

// splitDevelopment looks for a development around a story's newest article: a few
// reports, close in time, that agree on words which the older ones lack. Each
// of them joined the story through its names, so only as a group do they show
// that something else has happened. They then become a story of their own.
func (p *Partition) splitDevelopment(s *Story, newest *Article) {
	if p.span == 0 || s.size < developmentSize+2 {
		return
	}
	members := p.closestToNewest(s, newest)
	if len(members) < developmentSize {
		return
	}
	latest := p.comparer.scratch.groupOf(members)
	rest := s.without(latest.totals, 0)
	lead := latest.time() - rest.time()
	if lead <= 0 {
		return
	}
	// The reports must also be well after the rest, compared with their own spread.
	spread := slices.MaxFunc(members, byTime).Time - slices.MinFunc(members, byTime).Time
	separation := lead / (lead + float64(spread) + p.span*clearSpan)
	if separation*latest.cohesion() >= developmentAt && separation*p.ownCohesion(latest, s) >= developmentAt {
		p.leave(s, latest)
		p.start(latest, s.number)
	}
}

// closestToNewest returns the few recent members that are most like the newest, in
// order of rank.
func (p *Partition) closestToNewest(s *Story, newest *Article) []*Article {
	type match struct {
		*Article
		dot int64
	}
	var matches []match
	p.comparer.scratch.scatter(newest.weights)
	for _, a := range s.members[max(s.size-searchDepth, 0):] {
		if float64(newest.Time-a.Time) <= p.span*recentSpan {
			matches = append(matches, match{a, p.comparer.scratch.with(a.weights).dot})
		}
	}
	p.comparer.scratch.erase(newest.weights)
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.dot, a.dot) })
	var members []*Article
	for _, m := range matches[:min(len(matches), developmentSize)] {
		members = append(members, m.Article)
	}
	slices.SortFunc(members, byRank)
	return members
}

// ownCohesion returns how much of a part's cohesion the rest of its story does
// not explain, term by term.
func (p *Partition) ownCohesion(part group, s *Story) float64 {
	n, others := float64(part.size), float64(s.size-part.size)
	within := make([]int64, len(part.sum)) // by term: its products over ordered pairs
	for i, w := range part.sum {
		p.comparer.scratch[w.term] = int32(i + 1)
		within[i] = int64(w.value) * int64(w.value)
	}
	for _, a := range part.members {
		for _, w := range a.weights {
			within[p.comparer.scratch[w.term]-1] -= int64(w.value) * int64(w.value)
		}
	}
	p.comparer.scratch.scatter(s.sum)
	var own float64
	for i, w := range part.sum {
		across := float64(w.value) * float64(p.comparer.scratch[w.term]-w.value)
		own += max(float64(within[i])/(n*(n-1))-across/(n*others), 0)
	}
	p.comparer.scratch.erase(s.sum)
	return own / (unit * unit)
}

func byTime(a, b *Article) int { return cmp.Compare(a.Time, b.Time) }
