package story

import (
	"cmp"
	"slices"
)

// breakOut looks for a development around a story's newest article: a few
// reports, close in time, that agree on words which the older ones lack. Each
// of them alone is like the story, through its names, so only together can
// they tell that something else has happened.
func (p *Partition) breakOut(s *Story, newest *Article) {
	if p.span == 0 || s.size < developmentSize+2 {
		return
	}
	members := p.likeNewest(s, newest)
	if len(members) < developmentSize {
		return
	}
	latest := p.judge.scratch.gather(members)
	rest := s.without(latest.totals, 0)
	lead := latest.time() - rest.time()
	if lead <= 0 {
		return
	}
	// It must stand clear of the rest in time, too.
	spread := slices.MaxFunc(members, byTime).Time - slices.MinFunc(members, byTime).Time
	clear := lead / (lead + float64(spread) + p.span*clearSpan)
	if clear*latest.cohesion() >= developmentAt && clear*p.ownCohesion(latest, s) >= developmentAt {
		p.leave(s, latest)
		p.start(latest, s.number)
	}
}

// likeNewest returns the few recent members that are most like the newest, in
// order of rank.
func (p *Partition) likeNewest(s *Story, newest *Article) []*Article {
	type match struct {
		*Article
		dot int64
	}
	var matches []match
	p.judge.scratch.scatter(newest.weights)
	for _, a := range s.members[max(s.size-searchDepth, 0):] {
		if float64(newest.Time-a.Time) <= p.span*recentSpan {
			matches = append(matches, match{a, p.judge.scratch.with(a.weights).dot})
		}
	}
	p.judge.scratch.erase(newest.weights)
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
		p.judge.scratch[w.term] = int32(i + 1)
		within[i] = int64(w.value) * int64(w.value)
	}
	for _, a := range part.members {
		for _, w := range a.weights {
			within[p.judge.scratch[w.term]-1] -= int64(w.value) * int64(w.value)
		}
	}
	p.judge.scratch.scatter(s.sum)
	var own float64
	for i, w := range part.sum {
		across := float64(w.value) * float64(p.judge.scratch[w.term]-w.value)
		own += max(float64(within[i])/(n*(n-1))-across/(n*others), 0)
	}
	p.judge.scratch.erase(s.sum)
	return own / (unit * unit)
}

func byTime(a, b *Article) int { return cmp.Compare(a.Time, b.Time) }
