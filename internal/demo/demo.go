// Package demo is an invented newswire: three days of history at once, and then
// live news for ever. Its places, people and publishers do not exist.
package demo

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// Desk names the demo's desk, and is the Key of its one FeedState.
const Desk = "demo"

const (
	history = 72 * time.Hour
	period  = 96 * time.Hour // the script then comes round again, with other names
	stride  = 6 * time.Hour  // of history in one batch
)

// Window returns the demo's settings. Its hop is short, so that a visitor sees
// a story arrive.
func Window() window.Settings {
	s := window.Defaults()
	s.Hop = 30 * time.Second
	return s
}

// Run delivers the newswire until ctx ends or deliver fails, and returns that
// error. It goes on from the desk's stored states, if there are any. The desk
// must run on the batches' Clock.
func Run(ctx context.Context, stored []stream.FeedState, deliver stream.Deliver) error {
	s, err := loadScript()
	if err != nil {
		return err
	}
	started := time.Now().UTC()
	p, err := resume(stored, started)
	if err != nil {
		return err
	}
	for hop := Window().Hop; ; {
		now := time.Now().UTC()
		for p.clock.Before(now) {
			until := now
			if now.Sub(p.clock) > stride {
				until = p.clock.Add(stride)
			}
			batch := stream.Batch{Articles: s.between(p, until), Clock: until, CatchUp: p.clock.Before(started)}
			p.clock = until
			if len(batch.Articles) > 0 {
				p.lastNew = batch.Articles[len(batch.Articles)-1].Published
			}
			batch.Feeds = []stream.FeedState{p.state()}
			if err := deliver(ctx, batch); err != nil {
				return err
			}
		}
		select {
		case <-time.After(time.Until(now.Truncate(hop).Add(hop))):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// A position is a place in the script. It is stored as a feed's state.
type position struct {
	round   int       // the first that counts from origin
	origin  time.Time // where that round's history ends
	clock   time.Time // what was published before this has been delivered
	lastNew time.Time
}

const etagForm = "round %d at %d"

func (p position) state() stream.FeedState {
	return stream.FeedState{
		Key: Desk, URL: "https://newswire.example/invented", Title: "Invented newswire (demo)",
		ETag: fmt.Sprintf(etagForm, p.round, p.origin.Unix()), LastSuccess: p.clock, LastNewItem: p.lastNew,
	}
}

func resume(stored []stream.FeedState, now time.Time) (position, error) {
	fresh := position{origin: now.Truncate(time.Second), clock: now.Add(-history)}
	i := slices.IndexFunc(stored, func(s stream.FeedState) bool { return s.Key == Desk })
	if i < 0 {
		return fresh, nil
	}
	p := position{clock: stored[i].LastSuccess, lastNew: stored[i].LastNewItem}
	var origin int64
	if _, err := fmt.Sscanf(stored[i].ETag, etagForm, &p.round, &origin); err != nil {
		return position{}, fmt.Errorf("the demo's stored position is unreadable; start it on a new database: %w", err)
	}
	p.origin = time.Unix(origin, 0).UTC()
	if now.Sub(p.clock) < Window().Length {
		return p, nil
	}
	// All that was last delivered has left the window, so begin with a new history.
	fresh.round = p.round + p.rounds(p.clock) + 1
	if p.clock.After(fresh.clock) {
		fresh.clock = p.clock
	}
	return fresh, nil
}

// rounds returns how many times the script has come round by t.
func (p position) rounds(t time.Time) int { return int((t.Sub(p.origin) + history) / period) }

// between returns what is published from p until a later time, in order.
func (s *script) between(p position, until time.Time) []stream.Article {
	var articles []stream.Article
	// A round's last stories run on into the next.
	for n := max(p.rounds(p.clock)-1, 0); n <= p.rounds(until); n++ {
		articles = append(articles, s.write(p.round+n, p.origin.Add(time.Duration(n)*period))...)
	}
	articles = slices.DeleteFunc(articles, func(a stream.Article) bool {
		return a.Published.Before(p.clock) || !a.Published.Before(until)
	})
	slices.SortFunc(articles, func(a, b stream.Article) int { return stream.Compare(&a, &b) })
	return articles
}
