package story

// settle reviews the stories in which one member in so many is new. Waiting for
// a share of them keeps the cost of each arrival the same in a story of any size.
func (p *Partition) settle(every int) {
	// A review may call for others, but must not go round in circles.
	const most = 10
	for i := 0; i < most && i < len(p.due); i++ {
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
	p.shed(s)
	p.split(s)
	s = p.merge(s)
	for _, a := range s.members {
		if !a.Reviewed {
			a.Reviewed = true
			p.noteMove(a)
		}
	}
	s.unreviewed = 0
}

// shed moves out the members that fit another story better, or no longer fit at all.
func (p *Partition) shed(s *Story) {
	if s.size < 3 {
		return
	}
	var loose []*Article
	var fits []float64
	for i, fit := range p.judge.fits(s) {
		if fit < settledAt {
			loose, fits = append(loose, s.members[i]), append(fits, fit)
		}
	}
	for i := 0; i < len(loose) && s.size >= 3; i++ {
		own := alone(loose[i:])
		better := p.judge.closest(own, fixed(max(joinAt, fits[i])))
		if better == nil && fits[i] >= joinAt {
			continue
		}
		p.leave(s, own)
		p.Touch(s)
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
		other := p.judge.closest(s.group, func(other *Story) float64 {
			if s.parent == other.number || other.parent == s.number {
				return max(p.sameStoryAt(s.totals, other.totals), (cautiousMergeAt+rejoinRise)*p.nearInTime(s.totals, other.totals))
			}
			return p.sameStoryAt(s.totals, other.totals)
		})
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

// sameStoryAt returns the affinity at which two groups are one story.
func (p *Partition) sameStoryAt(a, b totals) float64 {
	beyondPair := float64(min(a.size, b.size) - 2)
	switch {
	case beyondPair < 0:
		return joinAt
	case p.span == 0:
		return looseMergeAt + p.caution*(cautiousMergeAt-looseMergeAt)
	}
	// The rise is for their words alone, so time does not count against them twice.
	byWords := cautiousMergeAt + largeRise*beyondPair/(beyondPair+largeGroup)
	return max(cautiousMergeAt, byWords*p.nearInTime(a, b))
}
