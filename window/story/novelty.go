package story

// Novelty returns how far an article is unlike those that came before it.
func (p *Partition) Novelty(a *Article) float64 {
	best := 0.0
	p.judge.scratch.scatter(a.weights)
	for _, n := range a.near {
		best = max(best, float64(p.judge.scratch.with(n.weights).dot)/(unit*unit))
	}
	p.judge.scratch.erase(a.weights)
	return max(1-best, 0)
}
