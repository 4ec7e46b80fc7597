package tracker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

const (
	// commitEvery bounds what a kill undoes while many windows close in a row.
	commitEvery = 250 * time.Millisecond
	retryEvery  = 2 * time.Second
)

type delivery struct {
	stream.Batch
	committed chan struct{}
}

// A liveDesk drives a desk from its sources' batches, on one goroutine.
type liveDesk struct {
	*desk
	db        *store.Store
	log       *zap.Logger
	inbox     chan delivery
	retention time.Duration
	pruneAt   time.Time // on the desk's clock

	wall    *wallClock // nil on the articles' own time
	clock   time.Time  // the furthest Batch.Clock
	catchUp bool       // whether the last batch was a catch-up

	dirty      bool            // whether the journal holds anything
	ids        map[string]bool // of the articles in the journal
	lastCommit time.Time

	status    Status
	published atomic.Pointer[Status]
}

func newLiveDesk(db *store.Store, log *zap.Logger, s Desk) (*liveDesk, error) {
	memory, journal, err := db.Resume(s.Settings)
	if err != nil {
		return nil, err
	}
	d := &liveDesk{
		desk: newDesk(s.Settings, memory, journal), db: db, log: log, inbox: make(chan delivery), retention: s.Retention,
		clock: memory.Clock, catchUp: memory.CatchUp, ids: map[string]bool{}, lastCommit: time.Now(),
		dirty:  true, // so that the desk and its settings are stored from the start
		status: Status{Desk: s.Desk, WallClock: s.Feeds > 0, End: memory.State.End},
	}
	if s.Feeds > 0 {
		d.wall = newWallClock(s.Window, s.Feeds)
	}
	d.publish()
	return d, nil
}

func (d *liveDesk) run(ctx context.Context) error {
	for group := []delivery(nil); ; {
		if err := d.step(ctx, group); err != nil {
			return err
		}
		var alarm <-chan time.Time
		if d.wall != nil {
			alarm = time.After(d.wall.sleep())
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-alarm:
			group = nil
		case first := <-d.inbox:
			group = d.gather(first)
		}
	}
}

// gather joins the deliveries that are already waiting to the first, so that
// they share a commit. Each sender waits for it, so the group is bounded.
func (d *liveDesk) gather(first delivery) []delivery {
	for group := []delivery{first}; ; {
		select {
		case next := <-d.inbox:
			group = append(group, next)
		default:
			return group
		}
	}
}

// step takes in a group of batches, closes what is due, and commits.
func (d *liveDesk) step(ctx context.Context, group []delivery) error {
	// A window that is already due does not hold what arrives now.
	if err := d.advance(ctx); err != nil {
		return err
	}
	for _, delivered := range group {
		if err := d.take(delivered.Batch); err != nil {
			return err
		}
		if err := d.advance(ctx); err != nil {
			return err
		}
	}
	if err := d.commit(ctx); err != nil {
		return err
	}
	for _, delivered := range group {
		close(delivered.committed)
	}
	return d.prune()
}

// take journals a batch, without the articles whose ids are known.
func (d *liveDesk) take(b stream.Batch) error {
	if d.wall != nil {
		d.wall.observe(b)
	}
	err := d.db.View(func(tx *store.Tx) error {
		stored := tx.Desk(d.name)
		for i := range b.Articles {
			if id := b.Articles[i].ID; d.ids[id] || stored.Lookup(id) != 0 {
				d.status.Duplicates++
				continue
			}
			a := b.Articles[i] // the source keeps its own
			d.date(&a, b)
			if a.Published.IsZero() {
				b.Rejects = append(slices.Clip(b.Rejects), stream.Reject{Origin: a.ID, Reason: "it has no date", Record: []byte(a.Title + "\n" + a.Body)})
				continue
			}
			d.accept(&a)
			d.ids[a.ID] = true
			d.status.Accepted++
		}
		return nil
	})
	d.journal.Note(b)
	d.status.Rejected += uint64(len(b.Rejects))
	d.clock, d.catchUp, d.dirty = later(d.clock, b.Clock), b.CatchUp, true
	return err
}

// date sets the times that the desk's clock decides.
func (d *liveDesk) date(a *stream.Article, b stream.Batch) {
	switch {
	case d.wall != nil:
		d.wall.stamp(a, d.end)
		a.Backlog = a.Backlog || b.CatchUp
	case a.Published.IsZero():
		a.Published = cmp.Or(a.Seen, later(d.clock, b.Clock))
	}
}

// advance closes the windows that are due.
func (d *liveDesk) advance(ctx context.Context) error {
	if d.wall != nil {
		end, ok := d.wall.due(d.end)
		d.report(d.wall.trouble())
		if !ok {
			return nil
		}
		return d.closeRound(end)
	}
	for end, ok := d.next(d.clock); ok; end, ok = d.next(d.clock) {
		if err := cmp.Or(ctx.Err(), d.closeRound(end)); err != nil {
			return err
		}
		if time.Since(d.lastCommit) > commitEvery {
			if err := d.commit(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// closeRound closes a window and, on the articles' own time, some that follow it.
func (d *liveDesk) closeRound(end time.Time) error {
	began := time.Now()
	var r round
	for more := true; more && !r.cut(d.desk, end) && d.wall == nil; {
		end, more = d.next(d.clock)
	}
	closed, err := r.finish(d.wall == nil && d.catchUp)
	d.dirty = true
	s := &d.status
	s.CloseTime += time.Since(began)
	for _, c := range closed {
		s.Closes++
		s.LastClose, s.End, s.Articles, s.Topics = time.Now(), c.Slice.End, len(c.Slice.Items), len(c.Topics)
		for _, it := range c.Admitted {
			if it.Published.Before(s.End.Add(-d.Length)) {
				s.Late++
			}
		}
		d.log.Debug("window closed", zap.Time("end", s.End), zap.Int("articles", s.Articles), zap.Int("topics", s.Topics))
	}
	return err
}

// commit stores the journal. While the disk refuses, it holds the desk and its
// sources still, so that nothing is lost and memory does not grow.
func (d *liveDesk) commit(ctx context.Context) error {
	for d.dirty {
		err := d.db.Commit(d.journal)
		switch {
		case err == nil:
			d.dirty, d.ids, d.lastCommit = false, map[string]bool{}, time.Now()
			d.status.Commits++
			d.report(d.wall.trouble())
			d.publish()
			return nil
		case errors.Is(err, store.ErrDamaged):
			return err
		}
		d.report(err)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryEvery):
		}
	}
	return nil
}

// report logs and publishes a change in what holds the desk up.
func (d *liveDesk) report(problem error) {
	was := d.status.Problem
	if fmt.Sprint(problem) == fmt.Sprint(was) {
		return
	}
	if problem != nil {
		d.log.Error("the desk is held up", zap.Error(problem))
	} else {
		d.log.Info("the desk is running again")
	}
	d.status.Problem = problem
	status := *d.published.Load() // the counts may be ahead of the last commit
	status.Problem = problem
	d.published.Store(&status)
}

func (d *liveDesk) publish() { d.published.Store(new(d.status)) }
