package rss

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// A limiter limits the requests under way, for each host and overall.
type limiter struct {
	all   *semaphore.Weighted
	hosts sync.Map // name → *semaphore.Weighted
}

func newLimiter() *limiter { return &limiter{all: semaphore.NewWeighted(maxRequests)} }

// A permit lets one request start. It expires if the request is slow.
type permit struct {
	expiry  *time.Timer
	release func()
}

// wait returns a permit, which the caller must end.
func (l *limiter) wait(ctx context.Context, name string) (permit, error) {
	stored, _ := l.hosts.LoadOrStore(name, semaphore.NewWeighted(maxHostRequests))
	host := stored.(*semaphore.Weighted)
	if err := host.Acquire(ctx, 1); err != nil {
		return permit{}, err
	}
	if err := l.all.Acquire(ctx, 1); err != nil {
		host.Release(1)
		return permit{}, err
	}
	release := sync.OnceFunc(func() {
		l.all.Release(1)
		host.Release(1)
	})
	return permit{time.AfterFunc(slowRequest, release), release}, nil
}

// keep stops the permit from expiring. Once a feed has arrived any delay is ours,
// and starting more requests would only pile up their bodies.
func (p permit) keep() { p.expiry.Stop() }

func (p permit) end() {
	p.expiry.Stop()
	p.release()
}
