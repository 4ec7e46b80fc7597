package rss

import (
	"context"
	"math/rand/v2"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/stream"
)

// A feedPoller polls one feed.
type feedPoller struct {
	client   *Client
	settings *Settings
	feed     Subscription
	number   int // of the feed in its desk
	log      *zap.Logger
	state    stream.FeedState

	advertised    advertisedFeed
	ttl, freshFor time.Duration // as the feed and its last response asked
}

type pollResult struct {
	articles []stream.Article
	state    stream.FeedState
	first    bool // since the poller started
	urgent   bool // it holds news, or the feed's health has changed
}

func (p *feedPoller) run(ctx context.Context, results chan<- pollResult) {
	for first := true; ; first = false {
		start := time.Now()
		r := pollResult{state: p.state}
		if !start.Before(p.state.RetryAt) {
			r = p.poll(ctx)
		}
		r.first = first
		if ctx.Err() != nil {
			return
		}
		select {
		case results <- r:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(max(p.nextWait(start, first), time.Until(p.state.RetryAt))):
		case <-ctx.Done():
			return
		}
	}
}

// nextWait returns the wait after a poll that began at start.
func (p *feedPoller) nextWait(start time.Time, first bool) time.Duration {
	wait := p.settings.Interval
	if p.state.Failures > 0 {
		for n := 0; n < p.state.Failures && wait < maxBackoff; n++ {
			wait = min(2*wait, maxBackoff)
		}
		return jitter(wait)
	}
	cached := min(max(p.ttl, p.freshFor), maxCachedPolls*wait, maxCache)
	if first { // all feeds start together, and should not stay so
		wait = jitter(wait)
	}
	return max(wait, cached) - time.Since(start)
}

// jitter returns between half of d and all of it.
func jitter(d time.Duration) time.Duration { return d - rand.N(d/2+1) }

func (p *feedPoller) poll(ctx context.Context) pollResult {
	before := p.state
	reply, err := p.client.get(ctx, p.query())
	now := time.Now().UTC()
	var news []stream.Article
	switch {
	case ctx.Err() != nil: // stopping is no fault of the feed's
	case err != nil:
		p.failed(err, reply.retryAfter, now)
	default:
		news = p.succeeded(reply, now)
	}
	healthChanged := (before.Failures == 0) != (p.state.Failures == 0)
	firstSuccess := before.LastSuccess.IsZero() != p.state.LastSuccess.IsZero()
	urgent := len(news) > 0 || healthChanged || firstSuccess || reply.retryAfter > 0
	return pollResult{articles: news, state: p.state, urgent: urgent}
}

func (p *feedPoller) query() query {
	s := &p.state
	// Once an address has served a feed, a page there is an error, even if it advertises one.
	q := query{Subscription: p.feed, userAgent: p.settings.UserAgent, discover: s.Advertised || s.LastSuccess.IsZero()}
	trusted := time.Since(s.LastRead).Abs() < min(maxTrustedPolls*p.settings.Interval, maxTrust)
	if !trusted || s.Advertised && p.advertised == (advertisedFeed{}) { // the page is asked for, and the stored ETag is its feed's
		return q
	}
	q.advertised = p.advertised
	q.discover = false
	if !s.StaleHeaders {
		q.validators = validators{s.ETag, s.LastModified}
	}
	return q
}

func (p *feedPoller) failed(err error, retryAfter time.Duration, now time.Time) {
	if p.state.Failures == 0 || p.state.LastError != err.Error() {
		p.log.Warn("feed failed, and will be tried again", p.logField(), zap.Error(err))
	}
	p.state.Failures++
	p.state.LastFailure = now
	p.state.LastError = err.Error()
	if retryAfter > 0 {
		p.state.RetryAt = now.Add(retryAfter)
	}
}

func (p *feedPoller) succeeded(r reply, now time.Time) (news []stream.Article) {
	s := &p.state
	if r.feed != nil {
		p.setName(r.feed.Title)
		p.ttl = r.feed.ttl
		news = p.newArticles(r.feed, now)
		sameHeaders := r.validators == validators{s.ETag, s.LastModified}
		s.StaleHeaders = sameHeaders && (s.StaleHeaders || len(news) > 0)
	}
	if s.Failures > 0 {
		p.log.Info("feed recovered", p.logField(), zap.Int("failures", s.Failures))
	}
	p.advertised = r.advertised
	p.freshFor = r.freshFor
	s.ETag = r.etag
	s.LastModified = r.lastModified
	s.Advertised = r.advertised != advertisedFeed{}
	s.LastSuccess = now
	s.Failures = 0
	s.RetryAt = time.Time{}
	return news
}

// setName sets how the feed is known, given the title that it has for itself.
func (p *feedPoller) setName(ownTitle string) {
	named := p.feed.state(ownTitle, p.number)
	p.state.Key = named.Key
	p.state.URL = named.URL
	p.state.Title = named.Title
}

func (p *feedPoller) logField() zap.Field { return zap.String("feed", p.state.Name()) }
