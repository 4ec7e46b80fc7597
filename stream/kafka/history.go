package kafka

import (
	"cmp"
	"slices"
	"time"

	"github.com/trackerd/trackerd/internal/times"
)

// A historyLoad is history that is being written while the desk runs. The clock waits
// for the whole of it, since it may be in any order.
type historyLoad struct{ began, last time.Time }

func (l *historyLoad) running() bool { return !l.began.IsZero() }

func (l *historyLoad) extend(wall time.Time) {
	l.began = cmp.Or(l.began, wall)
	l.last = wall
}

func (l *historyLoad) over(wall time.Time) bool {
	return wall.Sub(l.last) >= loadPause || wall.Sub(l.began) >= loadLimit
}

// noteDate keeps an article's time if it is among the partition's newest, unless
// it is further ahead of the present than clocks differ.
func (p *partition) noteDate(t, wall time.Time) {
	if t.After(p.Newest[0]) && t.Sub(wall) <= maxStep {
		p.Newest[0] = t.UTC()
		slices.SortFunc(p.Newest[:], time.Time.Compare)
	}
}

// followHistory moves the clock to the newest articles, or if there are none,
// on by as much as the wall clock has moved.
func (c *clock) followHistory(ps partitions, began time.Time) {
	lastPass := c.lastPassBegan
	c.lastPassBegan = began
	if c.load.running() && !c.load.over(began) {
		return
	}
	c.load = historyLoad{}

	reached := times.Earlier(confirmedTime(c.now, ps.newest()), began.UTC())
	switch {
	case reached.After(c.now):
		c.now = reached
		ps.forgetAfter(reached) // or misdated records would add up to a jump
	case !c.now.IsZero() && !lastPass.IsZero():
		c.now = c.now.Add(began.Sub(lastPass))
	}
}

// confirmedTime returns how far the newest times, in order, move a clock.
func confirmedTime(now time.Time, newest []time.Time) time.Time {
	if len(newest) == 0 {
		return now
	}
	sure := max(len(newest)-confirmations, 0)
	if len(newest) >= confirmations || now.IsZero() {
		now = times.Later(now, newest[sure])
	}
	// On a sparse topic, a step may be twice as long as the two before it.
	step := max(maxStep, 2*newest[sure].Sub(newest[0]))
	for _, t := range newest[sure:] {
		if t.Sub(now) <= step {
			now = times.Later(now, t)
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
	return slices.DeleteFunc(times[len(times)-newestKept:], time.Time.IsZero)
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
