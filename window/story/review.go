package story

// reviewDue reviews the stories in which one member in so many is new. Waiting for
// a share of them keeps the cost of each arrival the same in a story of any size.
func (p *Partition) reviewDue(every int) {
	for i := 0; i < maxReviews && i < len(p.due); i++ {
		if s := p.due[i]; s.size > 1 && s.unreviewed*every >= s.size {
			p.review(s)
		}
	}
	for _, s := range p.due {
		s.due = false
	}
	p.due = p.due[:0]
}

func (p *Partition) review(s *Story) {
	p.moveMisfits(s)
	p.split(s)
	s = p.merge(s)
	for _, a := range s.members {
		if !a.Reviewed {
			a.Reviewed = true
			p.markMoved(a)
		}
	}
	s.unreviewed = 0
}

// moveMisfits moves out the members that fit another story better, or no longer fit at all.
func (p *Partition) moveMisfits(s *Story) {
	if s.size < 3 {
		return
	}
	var misfits []*Article
	var fits []float64
	for i, fit := range p.comparer.fits(s) {
		if fit < goodFitAt {
			misfits = append(misfits, s.members[i])
			fits = append(fits, fit)
		}
	}
	for i := 0; i < len(misfits) && s.size >= 3; i++ {
		own := alone(misfits[i:])
		better := p.comparer.closest(own, fixedThreshold(max(joinAt, fits[i])))
		if better == nil && fits[i] >= joinAt {
			continue
		}
		p.leave(s, own)
		p.MarkChanged(s)
		if better != nil {
			p.join(better, own)
		} else {
			p.start(own, 0)
		}
	}
}

// merge joins a story with those that are the same one, and returns the result.
func (p *Partition) merge(s *Story) *Story {
	for {
		other := p.comparer.closest(s.group, func(other *Story) float64 { return p.mergeAt(s, other) })
		if other == nil {
			return s
		}
		if other.size > s.size {
			s, other = other, s
		}
		whole := other.group
		p.leave(other, whole)
		p.join(s, whole)
	}
}

// mergeAt returns the affinity at which two stories merge. A development needs
// more to rejoin its parent.
func (p *Partition) mergeAt(a, b *Story) float64 {
	needed := p.sameStoryAt(a.totals, b.totals)
	if a.parent == b.number || b.parent == a.number {
		return max(needed, (cautiousMergeAt+rejoinRise)*p.timeFactor(a.totals, b.totals))
	}
	return needed
}

// sameStoryAt returns the affinity at which two groups are one story.
func (p *Partition) sameStoryAt(a, b totals) float64 {
	beyondPair := float64(min(a.size, b.size) - 2)
	switch {
	case beyondPair < 0:
		return joinAt
	case p.span == 0:
		return relaxedMergeAt + p.caution*(cautiousMergeAt-relaxedMergeAt)
	}
	// The affinity is already discounted for time. So is the raised threshold, or
	// time would count against the groups twice.
	byWords := cautiousMergeAt + largeRise*beyondPair/(beyondPair+largeGroup)
	return max(cautiousMergeAt, byWords*p.timeFactor(a, b))
}
