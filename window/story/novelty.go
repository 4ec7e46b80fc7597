package story

// Novelty returns one minus the likeness of an article to the closest of those
// that came before it. It looks only at the article's neighbours, so ask before
// any of them is removed.
func (p *Partition) Novelty(a *Article) float64 {
	var closest float64
	p.comparer.scratch.scatter(a.weights)
	for _, neighbour := range a.near {
		o := p.comparer.scratch.with(neighbour.weights)
		cosine := min(float64(o.dot)/(unit*unit), 1)
		likeness := cosine - noveltyOneTerm*(1-cosine)*float64(o.best)/(unit*unit)
		apart := float64(a.Time-neighbour.Time) / p.span
		closest = max(closest, likeness/(1+noveltyAging*(1-likeness)*apart*apart))
	}
	p.comparer.scratch.erase(a.weights)
	return 1 - closest
}
