package rss

import (
	"context"
	"math/rand/v2"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/stream"
)

const (
	longestBackoff = 30 * time.Minute

	// A server's wish to be cached stretches the wait to at most so many
	// intervals, and to at most so long: late news costs more than a request.
	cachedPolls  = 5
	longestCache = 5 * time.Minute

	// Some servers say "not modified" whatever has changed. So a feed is read
	// whole after so many intervals, or after so long if that is sooner.
	trustedPolls = 20
	longestTrust = 30 * time.Minute
)

// A watch polls one feed.
type watch struct {
	client   *Client
	settings *Settings
	feed     Subscription
	number   int // of the feed in its desk
	log      *zap.Logger
	state    stream.FeedState

	advert        advert
	ttl, freshFor time.Duration // as the feed and its last response asked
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
	wait := w.settings.Interval
	if w.state.Failures > 0 {
		for n := 0; n < w.state.Failures && wait < longestBackoff; n++ {
			wait = min(2*wait, longestBackoff)
		}
		return jitter(wait)
	}
	cached := min(max(w.ttl, w.freshFor), cachedPolls*wait, longestCache)
	if first { // all feeds start together, and should not stay so
		wait = jitter(wait)
	}
	return max(wait, cached) - time.Since(start)
}

// jitter returns between half of d and all of it.
func jitter(d time.Duration) time.Duration { return d - rand.N(d/2+1) }

func (w *watch) poll(ctx context.Context) result {
	before := w.state
	reply, err := w.client.get(ctx, w.query())
	now := time.Now().UTC()
	var news []stream.Article
	switch {
	case ctx.Err() != nil: // stopping is no fault of the feed's
	case err != nil:
		w.failed(err, reply.retryAfter, now)
	default:
		news = w.succeeded(reply, now)
	}
	changed := (before.Failures == 0) != (w.state.Failures == 0) || before.LastSuccess.IsZero() != w.state.LastSuccess.IsZero()
	return result{articles: news, state: w.state, urgent: len(news) > 0 || changed || reply.retryAfter > 0}
}

func (w *watch) query() query {
	s := &w.state
	// Where a feed has been, a page is an error, whatever feed its layout advertises.
	q := query{Subscription: w.feed, userAgent: w.settings.UserAgent, discover: s.Advertised || s.LastSuccess.IsZero()}
	trusted := time.Since(s.LastRead).Abs() < min(trustedPolls*w.settings.Interval, longestTrust)
	if !trusted || s.Advertised && w.advert == (advert{}) { // the validators are not the page's
		return q
	}
	q.advert, q.discover = w.advert, false
	if !s.Stuck {
		q.validators = validators{s.ETag, s.LastModified}
	}
	return q
}

func (w *watch) failed(err error, retryAfter time.Duration, now time.Time) {
	if w.state.Failures == 0 || w.state.LastError != err.Error() {
		w.log.Warn("feed failed, and will be tried again", w.named(), zap.Error(err))
	}
	w.state.Failures++
	w.state.LastFailure, w.state.LastError = now, err.Error()
	if retryAfter > 0 {
		w.state.RetryAt = now.Add(retryAfter)
	}
}

func (w *watch) succeeded(r reply, now time.Time) (news []stream.Article) {
	s := &w.state
	if r.feed != nil {
		w.name(r.feed.Title)
		w.ttl = r.feed.ttl
		news = w.take(r.feed, now)
		s.Stuck = r.validators == validators{s.ETag, s.LastModified} && (s.Stuck || len(news) > 0)
	}
	if s.Failures > 0 {
		w.log.Info("feed recovered", w.named(), zap.Int("failures", s.Failures))
	}
	w.advert, w.freshFor = r.advert, r.freshFor
	s.ETag, s.LastModified, s.Advertised = r.etag, r.lastModified, r.advert != advert{}
	s.LastSuccess, s.Failures, s.RetryAt = now, 0, time.Time{}
	return news
}

// name sets how the feed is known, given the title that it has for itself.
func (w *watch) name(ownTitle string) {
	named := w.feed.state(ownTitle, w.number)
	w.state.Key, w.state.URL, w.state.Title = named.Key, named.URL, named.Title
}

func (w *watch) named() zap.Field { return zap.String("feed", w.state.Name()) }
