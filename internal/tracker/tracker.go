package tracker

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

// A Desk says how to track one desk.
type Desk struct {
	lineage.Settings

	// Feeds is how many feeds it has. With any, it runs on the wall clock, and
	// after downtime it waits for that many to be polled.
	Feeds int

	// Retention is how long history is kept, on the desk's clock. Zero is forever.
	Retention time.Duration
}

// A Tracker drives one desk from its sources' batches. Several may share a store.
type Tracker struct {
	*desk
	db      *store.Store
	log     *zap.Logger
	inbox   chan delivery
	stopped chan struct{}

	wall    *wallClock // nil on the articles' own time
	clock   time.Time  // the furthest Batch.Clock
	catchUp bool       // whether the last batch was a catch-up

	dirty      bool            // whether the journal holds anything
	ids        map[string]bool // of the articles in the journal
	lastCommit time.Time

	retention time.Duration
	pruneAt   time.Time // on the desk's clock

	status    Status
	published atomic.Pointer[Status]
}

type delivery struct {
	stream.Batch
	committed chan struct{}
}

// New returns a tracker that goes on from the desk's last commit.
func New(db *store.Store, log *zap.Logger, d Desk) (*Tracker, error) {
	memory, journal, err := db.Resume(d.Settings)
	if err != nil {
		return nil, err
	}
	t := &Tracker{
		desk: newDesk(d.Settings, memory, journal), db: db, log: log.With(zap.String("desk", d.Desk)),
		inbox: make(chan delivery), stopped: make(chan struct{}),
		clock: memory.Clock, catchUp: memory.CatchUp, ids: map[string]bool{}, lastCommit: time.Now(), retention: d.Retention,
		dirty:  true, // so that the desk and its settings are stored from the start
		status: Status{WallClock: d.Feeds > 0, End: memory.State.End, Articles: len(memory.Held), Topics: memory.Topics},
	}
	if d.Feeds > 0 {
		t.wall = newWallClock(d.Window, d.Feeds)
	}
	t.publish()
	return t, nil
}

var errStopped = fmt.Errorf("the tracker has stopped: %w", context.Canceled)

// Deliver is the desk's stream.Deliver. A batch for which it returns an error
// may still be committed, and is safe to deliver again.
func (t *Tracker) Deliver(ctx context.Context, b stream.Batch) error {
	inbox, committed := t.inbox, make(chan struct{})
	for {
		select {
		case inbox <- delivery{b, committed}:
			inbox = nil // so that it is sent only once
		case <-committed:
			return nil
		case <-t.stopped:
			return errStopped
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Run tracks until ctx is done, and then returns nil. A commit that fails is
// tried again, so it fails only on a damaged database. It may be called once.
func (t *Tracker) Run(ctx context.Context) error {
	defer close(t.stopped)
	if err := t.loop(ctx); !errors.Is(err, ctx.Err()) {
		return err
	}
	return nil
}

func (t *Tracker) loop(ctx context.Context) error {
	var group []delivery
	for {
		if err := t.step(ctx, group); err != nil {
			return err
		}
		var alarm <-chan time.Time
		if t.wall != nil {
			alarm = time.After(t.wall.sleep())
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-alarm:
			group = nil
		case first := <-t.inbox:
			group = t.gather(first)
		}
	}
}

// gather joins the deliveries that are already waiting to the first, so that
// they share a commit. Each sender waits for it, so the group is bounded.
func (t *Tracker) gather(first delivery) []delivery {
	group := []delivery{first}
	for {
		select {
		case next := <-t.inbox:
			group = append(group, next)
		default:
			return group
		}
	}
}
