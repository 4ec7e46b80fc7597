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
	"github.com/trackerd/trackerd/window"
)

// A Desk says how to track one desk.
type Desk struct {
	lineage.Settings

	// Feeds is how many feeds it has. With any, it runs on the wall clock, and
	// after downtime it waits for that many to be polled.
	Feeds int

	// Kafka says that it reads topics. A new desk catches up on those before it
	// turns to its feeds; see Polling.
	Kafka bool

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

	feeds   int
	polling chan struct{} // closed once wall is set
	wall    *wallClock    // nil on the articles' own time

	sourceClock time.Time // the furthest Batch.Clock
	clock       time.Time // as much of sourceClock as the desk's waiting articles cover
	catchUp     bool      // whether the last batch was a catch-up

	dirty      bool                    // whether the journal holds anything
	journaled  map[string]*window.Item // its articles, by id
	lastCommit time.Time
	lateWarned time.Time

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
		feeds: d.Feeds, polling: make(chan struct{}), sourceClock: memory.Clock, catchUp: memory.CatchUp,
		journaled: map[string]*window.Item{}, lastCommit: time.Now(), retention: d.Retention,
		dirty:  true, // so that the desk and its settings are stored from the start
		status: Status{End: memory.State.End, Articles: len(memory.Window.Held)},
	}
	t.status.Topics = len(t.lineage.Topics())
	catchingUp := d.Kafka && (t.end.IsZero() || t.catchUp && t.owesWindow())
	if d.Feeds > 0 && !catchingUp {
		t.startWall()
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
		var alarm, silence <-chan time.Time
		if t.wall != nil {
			alarm = time.After(t.wall.sleep())
		} else if t.feedsWait() {
			silence = time.After(maxKafkaWait)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-alarm:
			group = nil
		case <-silence:
			t.log.Warn("Kafka does not answer, so the feeds go on without its backlog")
			group = []delivery{{committed: make(chan struct{})}} // as if it had no more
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
