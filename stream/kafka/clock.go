package kafka

import (
	"cmp"
	"time"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/stream"
)

// A clock is a desk's time, which never goes back. It follows the articles'
// dates through history. Once those reach the present it has caught up for good:
// it is then the wall clock, and each article is stamped with its arrival.
type clock struct {
	window, hop time.Duration
	now         time.Time
	caughtUp    bool

	lastPassBegan time.Time // when the last one began; zero after a failure
	load          historyLoad
	lastTimestamp time.Time // the latest of Kafka's timestamps
	jumpSince     time.Time // when a jump of the wall clock began to wait; zero if none does
}

// recent reports whether a date belongs to the present, and not to history.
func (c *clock) recent(t, wall time.Time) bool { return wall.Sub(t) <= max(day, c.window) }

// staleBefore returns the time before which news is too old to page anyone.
func (c *clock) staleBefore(wall time.Time) time.Time {
	return wall.Add(-max(c.window/4, minStaleAge))
}

// dateArticle returns the article of a record that has just been read from p.
func (c *clock) dateArticle(r record, p *partition, wall time.Time) stream.Article {
	if r.timestamp.Unix() <= 0 || r.timestamp.After(wall) {
		r.timestamp = wall // it has no timestamp, or its producer's clock is fast
	}
	c.lastTimestamp = times.Later(c.lastTimestamp, r.timestamp)
	if c.caughtUp {
		return c.arrive(r, wall)
	}
	a := r.Article
	if a.Available().IsZero() {
		a.Seen = cmp.Or(p.LastDate, r.timestamp)
	} else if a.Available().Before(wall) {
		p.LastDate = a.Available()
	}
	switch {
	case r.backlog: // a backlog keeps its own dates
	case c.load.running() || !c.recent(a.Available(), wall):
		c.load.extend(wall)
	default:
		a = c.arrive(r, wall)
	}
	p.noteDate(a.Available(), wall)
	return a
}

// arrive stamps an article with the present. Only in the stale part of a
// downtime, whose events are a catch-up, does Kafka's timestamp stand in.
func (c *clock) arrive(r record, wall time.Time) stream.Article {
	a, stale := r.Article, c.staleBefore(wall)
	if c.now.Before(stale) && r.timestamp.Before(stale) {
		a.Arrive(times.Later(r.timestamp, c.now))
		return a
	}
	a.Backlog = r.backlog && cmp.Or(a.Published, r.timestamp).Before(stale) // of a topic that was added to the desk
	a.Arrive(times.Later(wall, c.now))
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
		p.CaughtUp = true
		p.LastDate = time.Time{}
		clear(p.Newest[:])
	}
	if !c.waitsOnJump(began) {
		c.now = times.Later(c.now, began.UTC())
	}
}

// waitsOnJump reports whether the wall clock has jumped by more than a day, and no
// record agrees with it yet. Windows closed under a wrong one could not be reopened.
func (c *clock) waitsOnJump(wall time.Time) bool {
	if wall.Sub(times.Later(c.now, c.lastTimestamp)) <= day+c.hop {
		c.jumpSince = time.Time{}
		return false
	}
	c.jumpSince = cmp.Or(c.jumpSince, wall)
	return wall.Sub(c.jumpSince) < jumpWait
}
