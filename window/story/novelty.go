package story

const (
	// How fast a loose likeness fades with the time between two articles. One
	// from yesterday is only the same subject, while a rewrite is never news.
	noveltyAging = 6
	// The share of its best term that a loose likeness loses: one name in common
	// does not make a report old.
	noveltyOneTerm = 0.5
)

// Novelty returns one minus the likeness of an article to the closest of those
// that came before it. It looks only at the article's neighbours, so ask before
// any of them is removed.
func (p *Partition) Novelty(a *Article) float64 {
	var closest float64
	p.judge.scratch.scatter(a.weights)
	for _, neighbour := range a.near {
		o := p.judge.scratch.with(neighbour.weights)
		cosine := min(float64(o.dot)/(unit*unit), 1)
		likeness := cosine - noveltyOneTerm*(1-cosine)*float64(o.best)/(unit*unit)
		apart := float64(a.Time-neighbour.Time) / p.span
		closest = max(closest, likeness/(1+noveltyAging*(1-likeness)*apart*apart))
	}
	p.judge.scratch.erase(a.weights)
	return 1 - closest
}
