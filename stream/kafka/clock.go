package kafka

import (
	"cmp"
	"time"

	"github.com/trackerd/trackerd/stream"
)

const (
	day = 24 * time.Hour

	// doubtFor is how long a leap of the wall clock waits for a record to confirm it.
	doubtFor = 15 * time.Minute
)

// A clock is a desk's time, which never goes back. It follows the articles'
// dates through history. Once those reach the present it has caught up for good:
// it is then the wall clock, and each article is stamped with its arrival.
type clock struct {
	window, hop time.Duration
	now         time.Time
	caughtUp    bool

	lastPass  time.Time // when the last one began; zero after a failure
	load      load
	lastStamp time.Time // the latest of Kafka's timestamps
	doubted   time.Time // since when a leap has waited
}

// recent reports whether a date belongs to the present, and not to history.
func (c *clock) recent(t, wall time.Time) bool { return wall.Sub(t) <= max(day, c.window) }

// staleBefore returns the time before which news is too old to page anyone.
func (c *clock) staleBefore(wall time.Time) time.Time {
	return wall.Add(-max(c.window/4, time.Minute))
}

// date returns the article of a record that has just been read from p.
func (c *clock) date(r record, p *partition, wall time.Time) stream.Article {
	if r.stamp.Unix() <= 0 || r.stamp.After(wall) {
		r.stamp = wall // it has no timestamp, or its producer's clock is fast
	}
	c.lastStamp = later(c.lastStamp, r.stamp)
	if c.caughtUp {
		return c.arrive(r, wall)
	}
	a := r.Article
	if a.Available().IsZero() {
		a.Seen = cmp.Or(p.LastDate, r.stamp)
	} else if a.Available().Before(wall) {
		p.LastDate = a.Available()
	}
	switch {
	case r.old:
	case c.load.running() || !c.recent(a.Available(), wall):
		c.load.extend(wall)
	default:
		a = c.arrive(r, wall)
	}
	p.witness(a.Available(), wall)
	return a
}

// arrive stamps an article with the present. Only in the stale part of a
// downtime, whose events are a catch-up, does Kafka's timestamp stand in.
func (c *clock) arrive(r record, wall time.Time) stream.Article {
	a, stale := r.Article, c.staleBefore(wall)
	if c.now.Before(stale) && r.stamp.Before(stale) {
		a.Arrive(later(r.stamp, c.now))
		return a
	}
	a.Backlog = r.old && cmp.Or(a.Published, r.stamp).Before(stale) // of a topic that was added to the desk
	a.Arrive(later(wall, c.now))
	return a
}

// advance moves the clock, now that all that Kafka had when a pass began is read.
func (c *clock) advance(ps partitions, began time.Time) {
	if len(ps) == 0 {
		return
	}
	if !c.caughtUp {
		c.followHistory(ps, began)
		c.caughtUp = c.recent(c.now, began)
	}
	if !c.caughtUp {
		return
	}
	for _, p := range ps {
		p.CaughtUp, p.LastDate = true, time.Time{}
		clear(p.Newest[:])
	}
	if !c.doubts(began) {
		c.now = later(c.now, began.UTC())
	}
}

// doubts reports whether the wall clock has leapt by more than a day, and no
// record agrees with it yet. Windows closed under a wrong one could not be reopened.
func (c *clock) doubts(wall time.Time) bool {
	if wall.Sub(later(c.now, c.lastStamp)) <= day+c.hop {
		c.doubted = time.Time{}
		return false
	}
	c.doubted = cmp.Or(c.doubted, wall)
	return wall.Sub(c.doubted) < doubtFor
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
