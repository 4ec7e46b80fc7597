package rss

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"math/rand/v2"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/httpx"
	"github.com/trackerd/trackerd/stream"
)

const longestBackoff = 30 * time.Minute

// NewState returns the state of a feed that has never been polled. Its Key
// tells which stored state belongs to an address.
func NewState(address string) stream.FeedState {
	sum := sha256.Sum256([]byte(address))
	return stream.FeedState{Key: hex.EncodeToString(sum[:8]), URL: httpx.Redact(address)}
}

// A watch polls one feed.
type watch struct {
	client   *Client
	address  string
	interval time.Duration
	log      *zap.Logger
	state    stream.FeedState
	held     memory // nil before any reading
}

type result struct {
	articles []stream.Article
	state    stream.FeedState
	first    bool // since the poller started
	urgent   bool // it holds news, or the feed's health has changed
}

func (w *watch) run(ctx context.Context, results chan<- result) {
	for first := true; ; first = false {
		start := time.Now()
		r := result{state: w.state}
		if !start.Before(w.state.RetryAt) {
			r = w.poll(ctx)
		}
		r.first = first
		if ctx.Err() != nil || send(ctx, results, r) != nil {
			return
		}
		select {
		case <-time.After(max(w.pause(start, first), time.Until(w.state.RetryAt))):
		case <-ctx.Done():
			return
		}
	}
}

// pause returns the wait after a poll that began at start.
func (w *watch) pause(start time.Time, first bool) time.Duration {
	switch {
	case w.state.Failures > 0:
		backoff := w.interval
		for n := 0; n < w.state.Failures && backoff < longestBackoff; n++ {
			backoff = min(2*backoff, longestBackoff)
		}
		return jitter(backoff)
	case first: // all feeds start together, and should not stay so
		return jitter(w.interval) - time.Since(start)
	}
	return w.interval - time.Since(start)
}

// jitter returns between half of d and all of it.
func jitter(d time.Duration) time.Duration { return d - rand.N(d/2+1) }

func (w *watch) poll(ctx context.Context) result {
	before := w.state
	reply, err := w.client.get(ctx, w.address, validators{before.ETag, before.LastModified})
	now := time.Now().UTC()
	var fresh []stream.Article
	switch {
	case ctx.Err() != nil: // stopping is no fault of the feed's
	case err != nil:
		w.failed(err, reply.retryAfter, now)
	default:
		if reply.feed != nil {
			fresh = w.take(reply.feed, now)
		}
		if before.Failures > 0 {
			w.log.Info("feed recovered", zap.Int("failures", before.Failures))
		}
		w.state.ETag, w.state.LastModified = reply.etag, reply.lastModified
		w.state.LastSuccess, w.state.Failures, w.state.RetryAt = now, 0, time.Time{}
	}
	changed := (before.Failures == 0) != (w.state.Failures == 0) || before.LastSuccess.IsZero() != w.state.LastSuccess.IsZero()
	return result{articles: fresh, state: w.state, urgent: len(fresh) > 0 || changed || reply.retryAfter > 0}
}

func (w *watch) failed(err error, retryAfter time.Duration, now time.Time) {
	if w.state.Failures == 0 || w.state.LastError != err.Error() {
		w.log.Warn("feed failed, and will be tried again", zap.Error(err))
	}
	w.state.Failures++
	w.state.LastFailure, w.state.LastError = now, err.Error()
	if retryAfter > 0 {
		w.state.RetryAt = now.Add(retryAfter)
	}
}

// take returns the articles that the feed did not hold when it was last read.
func (w *watch) take(feed *Feed, now time.Time) (fresh []stream.Article) {
	last := w.held
	if last == nil {
		last = recall(w.state.Sole)
	}
	held, unseen := last.compare(feed)
	for _, a := range unseen {
		a.Backlog = w.state.LastSuccess.IsZero()
		fresh = append(fresh, a)
		// On a first reading, only its date tells how new an item is.
		if w.held != nil {
			w.state.LastNewItem = now
		} else if a.Published.After(w.state.LastNewItem) {
			w.state.LastNewItem = a.Published
		}
	}
	if len(feed.Skipped) > 0 && len(fresh) > 0 {
		w.log.Warn("feed is partly unreadable", zap.Int("faults", len(feed.Skipped)), zap.Error(feed.Skipped[0]))
	}
	w.state.Title = feed.Title
	if len(feed.Articles) > 0 { // a feed may be empty for a moment, while it is rebuilt
		last, w.state.Sole = held, soleOf(feed)
		w.state.Listed = make([]stream.IDHash, len(feed.Articles))
		for i := range feed.Articles {
			w.state.Listed[i] = stream.HashID(feed.Articles[i].ID)
		}
	}
	w.held = last
	return fresh
}
