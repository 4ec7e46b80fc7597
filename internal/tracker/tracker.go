package tracker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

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

// Status is a desk's progress. Its counts begin at New.
type Status struct {
	Desk      string
	WallClock bool

	Accepted   uint64 // new articles
	Duplicates uint64 // articles whose id was already stored
	Late       uint64 // accepted, but too old for the first window that they could join
	Rejected   uint64 // records that were not articles
	Commits    uint64

	Closes    uint64
	CloseTime time.Duration // spent on all of them
	LastClose time.Time     // when the last one happened; zero before the first
	End       time.Time     // of the last closed window, even from before New
	Articles  int           // in that window, once there has been a close
	Topics    int           // likewise

	// Problem is why the desk is held up, in words for an operator: commits
	// fail, or the clock has jumped. It is nil when all is well.
	Problem error
}

// A Tracker runs desks side by side over one store.
type Tracker struct {
	desks   []*liveDesk
	stopped chan struct{}
}

// New returns a tracker that goes on from the desks' last commits.
func New(db *store.Store, log *zap.Logger, desks []Desk) (*Tracker, error) {
	t := &Tracker{stopped: make(chan struct{})}
	for _, settings := range desks {
		d, err := newLiveDesk(db, log.With(zap.String("desk", settings.Desk)), settings)
		if err != nil {
			return nil, err
		}
		t.desks = append(t.desks, d)
	}
	return t, nil
}

// Run tracks until ctx is done, and then returns nil. A commit that fails is
// tried again, so it fails only on a damaged database. It may be called once.
func (t *Tracker) Run(ctx context.Context) error {
	defer close(t.stopped)
	group, groupCtx := errgroup.WithContext(ctx)
	for _, d := range t.desks {
		group.Go(func() error { return d.run(groupCtx) })
	}
	if err := group.Wait(); !errors.Is(err, ctx.Err()) {
		return err
	}
	return nil
}

// ErrStopped is what Deliver returns once Run has ended.
var ErrStopped = fmt.Errorf("the tracker has stopped: %w", context.Canceled)

// Deliver returns the way in for the sources of a desk that was given to New.
// A batch for which it returns an error may still be committed, and is safe to
// deliver again.
func (t *Tracker) Deliver(desk string) stream.Deliver {
	inbox := t.desks[slices.IndexFunc(t.desks, func(d *liveDesk) bool { return d.name == desk })].inbox
	return func(ctx context.Context, b stream.Batch) error {
		committed := make(chan struct{})
		for inbox := inbox; ; {
			select {
			case inbox <- delivery{b, committed}:
				inbox = nil
			case <-committed:
				return nil
			case <-t.stopped:
				return ErrStopped
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}

// Status returns each desk's status, in the order given to New.
func (t *Tracker) Status() []Status {
	all := make([]Status, len(t.desks))
	for i, d := range t.desks {
		all[i] = *d.published.Load()
	}
	return all
}
