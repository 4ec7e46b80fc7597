package kafka

import (
	"slices"
	"time"
)

// maxStep is how far one record can move a busy desk's clock with no other to confirm it.
const maxStep = time.Hour

// A clock is the articles' own time. It never goes back.
type clock struct {
	now    time.Time
	claims []time.Time   // the latest records, if each asked for a long jump on its own
	slack  time.Duration // added to maxStep
}

// reach moves the clock to a record that has come due. confirmed is asked
// whether enough records that are already fetched lie at or beyond it.
func (c *clock) reach(t time.Time, confirmed func(time.Time) bool) {
	if !t.After(c.now) {
		return
	}
	if !c.now.IsZero() && t.Sub(c.now) > maxStep+c.slack && !confirmed(t) {
		if c.claims = append(c.claims, t); len(c.claims) < witnesses {
			return
		}
		t = slices.MinFunc(c.claims, time.Time.Compare)
	}
	c.learn(t.Sub(c.now))
	c.now, c.claims = t, nil
}

// learn widens the slack on a sparse topic, to a few of its usual gaps. One long
// gap can only double it.
func (c *clock) learn(gap time.Duration) {
	switch limit := maxStep + c.slack; {
	case c.now.IsZero():
	case gap > limit/4:
		c.slack = 4*min(gap, limit/2) - maxStep
	default:
		c.slack -= c.slack / 8
	}
}

// drift lets wall time pass, up to the present. Claims age too: otherwise a
// sparse topic would stay behind by the gap between its articles for ever.
func (c *clock) drift(elapsed time.Duration, wall time.Time) {
	if c.now.IsZero() || c.now.After(wall) {
		return
	}
	c.now = earlier(c.now.Add(elapsed), wall)
	for i, t := range c.claims {
		c.claims[i] = earlier(t.Add(elapsed), wall)
	}
}
