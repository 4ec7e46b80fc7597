package story

import "math"

const (
	// The likeness of two articles is raised to the power of one, and this for
	// each span between them. Time hardly lessens that of a rewrite, while a loose
	// one from yesterday is only the same subject.
	noveltyAging = 1.5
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
		apart := math.Abs(float64(a.Time-neighbour.Time)) / p.span
		closest = max(closest, math.Pow(likeness, 1+noveltyAging*apart))
	}
	p.judge.scratch.erase(a.weights)
	return 1 - closest
}
