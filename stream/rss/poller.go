package rss

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/stream"
)

const (
	// DefaultInterval is the time between polls of a healthy feed.
	DefaultInterval = time.Minute

	firstRound = 5 * time.Second        // the longest that Ready waits for slow feeds
	gathering  = 200 * time.Millisecond // news from several feeds shares a commit
	idleCommit = time.Minute            // polls that brought nothing are stored this often
	fullBatch  = 5000                   // articles
)

// Settings say what one desk polls.
type Settings struct {
	URLs     []string
	Interval time.Duration // DefaultInterval if zero
}

// A Poller polls one desk's feeds. To change them, cancel its Run and start
// another from the stored states: that costs one conditional request a feed.
type Poller struct {
	feeds []*watch
	ready chan struct{}
}

// NewPoller returns a poller that resumes from the desk's stored states.
func NewPoller(client *Client, s Settings, stored []stream.FeedState, log *zap.Logger) *Poller {
	states := map[string]stream.FeedState{}
	for _, state := range stored {
		states[state.Key] = state
	}
	if s.Interval == 0 {
		s.Interval = DefaultInterval
	}
	p := &Poller{ready: make(chan struct{})}
	listed := map[string]bool{}
	for _, address := range s.URLs {
		state := NewState(address)
		if listed[state.Key] {
			continue
		}
		listed[state.Key] = true
		if known, ok := states[state.Key]; ok {
			state = known
		}
		p.feeds = append(p.feeds, &watch{
			client: client, address: address, interval: s.Interval, state: state,
			log: log.With(zap.String("feed", state.URL)),
		})
	}
	return p
}

// Ready is closed once Run has polled every feed and delivered what they held,
// or has given the slow ones five seconds.
func (p *Poller) Ready() <-chan struct{} { return p.ready }

// Run polls until ctx ends or deliver fails, and returns that error. It may be
// called once. Articles come without Seen, and after a restart may come again.
func (p *Poller) Run(ctx context.Context, deliver stream.Deliver) error {
	var watches sync.WaitGroup
	defer watches.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	results := make(chan result)
	for _, w := range p.feeds {
		watches.Go(func() { w.run(ctx, results) })
	}
	return p.collect(ctx, results, deliver)
}

// collect gathers results into batches. A feed's state travels with its
// articles, so an ETag is never stored ahead of them.
func (p *Poller) collect(ctx context.Context, results <-chan result, deliver stream.Deliver) error {
	var (
		articles []stream.Article
		states   = map[string]stream.FeedState{}
		unheard  = len(p.feeds)
		soon     <-chan time.Time // set while something urgent waits
		idle     = time.Tick(idleCommit)
		deadline = time.After(firstRound) // nil once ready
	)
	for {
		for due := false; !due && (unheard > 0 || deadline == nil); {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case r := <-results:
				articles, states[r.state.Key] = append(articles, r.articles...), r.state
				if r.first {
					unheard--
				}
				if r.urgent && soon == nil {
					soon = time.After(gathering)
				}
				due = len(articles) >= fullBatch
			case <-soon:
				due = true
			case <-idle:
				due = true
			case <-deadline:
				unheard = 0
			}
		}
		if len(states) > 0 {
			if err := deliver(ctx, stream.Batch{Articles: articles, Feeds: slices.Collect(maps.Values(states))}); err != nil {
				return err
			}
		}
		articles, soon = nil, nil
		clear(states)
		if deadline != nil && unheard <= 0 {
			deadline = nil
			close(p.ready)
		}
	}
}
