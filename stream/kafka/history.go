package kafka

import (
	"cmp"
	"slices"
	"time"
)

const (
	// maxStep is how far one record can move a busy desk's clock with no other to confirm it.
	maxStep = time.Hour

	// witnesses is how many records it takes to move time further. Fewer than
	// that may be misdated without harm.
	witnesses = 3

	// A load ends when its producer pauses for loadPause, or after loadLimit.
	loadPause = 2 * time.Second
	loadLimit = 30 * time.Second
)

// A load is history that is being written while the desk runs. The clock waits
// for the whole of it, since it may be in any order.
type load struct{ began, last time.Time }

func (l *load) running() bool { return !l.began.IsZero() }

func (l *load) extend(wall time.Time) { l.began, l.last = cmp.Or(l.began, wall), wall }

func (l *load) over(wall time.Time) bool {
	return wall.Sub(l.last) >= loadPause || wall.Sub(l.began) >= loadLimit
}

// witness keeps an article's time if it is among the partition's newest, unless
// it is further ahead of the present than clocks differ.
func (p *partition) witness(t, wall time.Time) {
	if t.After(p.Newest[0]) && t.Sub(wall) <= maxStep {
		p.Newest[0] = t.UTC()
		slices.SortFunc(p.Newest[:], time.Time.Compare)
	}
}

// followHistory moves the clock to the newest articles, or else lets it drift
// at the wall clock's pace.
func (c *clock) followHistory(ps partitions, began time.Time) {
	lastPass := c.lastPass
	c.lastPass = began
	if c.load.running() && !c.load.over(began) {
		return
	}
	c.load = load{}

	reached := earlier(confirmed(c.now, ps.newest()), began.UTC())
	switch {
	case reached.After(c.now):
		c.now = reached
		ps.forgetAfter(reached) // or misdated records would add up to a jump
	case !c.now.IsZero() && !lastPass.IsZero():
		c.now = c.now.Add(began.Sub(lastPass))
	}
}

// confirmed returns how far the newest times, in order, move a clock.
func confirmed(now time.Time, newest []time.Time) time.Time {
	if len(newest) == 0 {
		return now
	}
	sure := max(len(newest)-witnesses, 0)
	if len(newest) >= witnesses || now.IsZero() {
		now = later(now, newest[sure])
	}
	// On a sparse topic, a step may be twice as long as the two before it.
	step := max(maxStep, 2*newest[sure].Sub(newest[0]))
	for _, t := range newest[sure:] {
		if t.Sub(now) <= step {
			now = later(now, t)
		}
	}
	return now
}

// newest returns as many of the newest times as one partition keeps, in order.
func (ps partitions) newest() []time.Time {
	var times []time.Time
	for _, p := range ps {
		times = append(times, p.Newest[:]...)
	}
	slices.SortFunc(times, time.Time.Compare)
	return slices.DeleteFunc(times[len(times)-len(ps[0].Newest):], time.Time.IsZero)
}

func (ps partitions) forgetAfter(t time.Time) {
	for _, p := range ps {
		for i := range p.Newest {
			if p.Newest[i].After(t) {
				p.Newest[i] = time.Time{}
			}
		}
		slices.SortFunc(p.Newest[:], time.Time.Compare)
	}
}
