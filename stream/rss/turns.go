package rss

import (
	"context"
	"sync"
	"time"
)

const (
	perHost = 6  // requests at once to one host, as browsers allow
	overall = 32 // feeds being read at once, which bounds memory

	// patience is how long a request may keep others waiting. After that it
	// goes on without its turn, so that a slow feed delays no other.
	patience = 500 * time.Millisecond
)

// turns limits the requests under way, for each host and overall.
type turns struct {
	all   chan struct{}
	mu    sync.Mutex
	hosts map[string]chan struct{}
}

func newTurns() *turns {
	return &turns{all: make(chan struct{}, overall), hosts: map[string]chan struct{}{}}
}

type turn struct {
	expiry  *time.Timer
	release func()
}

// wait returns a turn, which the caller must end.
func (t *turns) wait(ctx context.Context, name string) (turn, error) {
	t.mu.Lock()
	host := t.hosts[name]
	if host == nil {
		host = make(chan struct{}, perHost)
		t.hosts[name] = host
	}
	t.mu.Unlock()

	if err := send(ctx, host, struct{}{}); err != nil {
		return turn{}, err
	}
	if err := send(ctx, t.all, struct{}{}); err != nil {
		<-host
		return turn{}, err
	}
	release := sync.OnceFunc(func() { <-t.all; <-host })
	return turn{time.AfterFunc(patience, release), release}, nil
}

// keep holds the turn until its end. Once a feed has arrived any delay is ours,
// and starting more requests would only pile up their bodies.
func (t turn) keep() { t.expiry.Stop() }

func (t turn) end() {
	t.expiry.Stop()
	t.release()
}

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
