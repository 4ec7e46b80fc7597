package rss

import (
	"context"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/stream"
)

// Settings say what one desk polls.
type Settings struct {
	Subscriptions []Subscription
	Interval      time.Duration
	UserAgent     string        // trackerd's own if empty
	Window        time.Duration // the length of the desk's windows
}

// distinct yields each address's first subscription, and its number from 1.
func (s Settings) distinct() iter.Seq2[int, Subscription] {
	return func(yield func(int, Subscription) bool) {
		listed := map[string]bool{}
		for i, feed := range s.Subscriptions {
			if !listed[feed.URL] && !yield(i+1, feed) {
				return
			}
			listed[feed.URL] = true
		}
	}
}

// States returns each feed's state before any poll, by its key.
func (s Settings) States() map[string]stream.FeedState {
	states := map[string]stream.FeedState{}
	for number, feed := range s.distinct() {
		states[feed.Key()] = feed.state("", number)
	}
	return states
}

// A Poller polls one desk's feeds. To change them, cancel its Run and start
// another from the stored states: that costs one conditional request a feed.
type Poller struct {
	feeds []*feedPoller
}

// NewPoller returns a poller that resumes from the desk's stored states.
func NewPoller(client *Client, s Settings, stored []stream.FeedState, log *zap.Logger) *Poller {
	states := map[string]stream.FeedState{}
	for _, state := range stored {
		states[state.Key] = state
	}
	p := &Poller{}
	for number, feed := range s.distinct() {
		f := &feedPoller{client: client, settings: &s, feed: feed, number: number, log: log, state: states[feed.Key()]}
		if f.state.LastSuccess.IsZero() {
			f.state.Title = "" // it was not the feed's own
		}
		f.setName(f.state.Title)
		p.feeds = append(p.feeds, f)
	}
	return p
}

// Run polls until ctx ends or deliver fails, and returns that error. It may be
// called once. Articles come without Seen.
func (p *Poller) Run(ctx context.Context, deliver stream.Deliver) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	results := make(chan pollResult)
	for _, f := range p.feeds {
		running.Go(func() { f.run(ctx, results) })
	}
	return p.collect(ctx, results, deliver)
}

// collect gathers results into batches. A feed's state travels with its
// articles, so an ETag is never stored ahead of them.
func (p *Poller) collect(ctx context.Context, results <-chan pollResult, deliver stream.Deliver) error {
	var (
		articles []stream.Article
		states   = map[string]stream.FeedState{}
		unpolled = len(p.feeds)
		soon     <-chan time.Time // set while something urgent waits
		idle     = time.Tick(idleCommit)
	)
	for {
		for due := false; !due; {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case r := <-results:
				articles = append(articles, r.articles...)
				states[r.state.Key] = r.state
				if r.first {
					unpolled--
				}
				// The tracker closes no window until it has heard of every feed.
				if (r.urgent || r.first) && soon == nil {
					soon = time.After(batchDelay)
				}
				due = len(articles) >= fullBatch || r.first && unpolled == 0
			case <-soon:
				due = true
			case <-idle:
				due = true
			}
		}
		if len(states) > 0 {
			if err := deliver(ctx, stream.Batch{Articles: articles, Feeds: slices.Collect(maps.Values(states))}); err != nil {
				return err
			}
		}
		articles, soon = nil, nil
		clear(states)
	}
}
