package tracker

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/window"
)

const (
	// commitEvery bounds what a kill undoes while many windows close in a row.
	commitEvery = 250 * time.Millisecond
	retryEvery  = 2 * time.Second

	// loadSize is how many waiting articles are read from the store at a
	// time, besides the rest of the last one's window.
	loadSize = 2000
)

// step takes in a group of batches, closes what is due, and commits.
func (t *Tracker) step(ctx context.Context, group []delivery) error {
	// A window that is already due does not hold what arrives now.
	if err := t.advance(ctx); err != nil {
		return err
	}
	for _, delivered := range group {
		if err := t.take(delivered.Batch); err != nil {
			return err
		}
		if err := t.advance(ctx); err != nil {
			return err
		}
		if t.feedsWait() && !delivered.Behind {
			t.startWall()
		}
	}
	if err := t.commit(ctx); err != nil {
		return err
	}
	for _, delivered := range group {
		close(delivered.committed)
	}
	return t.prune()
}

// advance closes the windows that are due.
func (t *Tracker) advance(ctx context.Context) error {
	if t.wall != nil {
		end, ok := t.wall.due(t.end)
		t.setProblem(t.wall.trouble())
		if !ok {
			return nil
		}
		if err := t.loadWaiting(ctx, end); err != nil {
			return err
		}
		return t.closeWindow(end)
	}
	for t.owesWindow() {
		if err := t.loadWaiting(ctx, t.sourceClock); err != nil {
			return err
		}
		if _, ok := t.next(t.clock); !ok {
			return nil // the first window waits for an article
		}
		if err := t.closeLoaded(ctx); err != nil {
			return err
		}
	}
	return nil
}

// owesWindow reports whether the sources' clock has passed an end that is not closed.
func (t *Tracker) owesWindow() bool { return !t.end.Add(t.Hop).After(t.sourceClock) }

// loadWaiting reads the articles that wait for the windows up to a time, and sets
// the clock to that time. They wait in the store, so that a backlog of any size
// and order is sorted there. Of many windows it takes only the first few, and
// sets the clock to the last of those.
func (t *Tracker) loadWaiting(ctx context.Context, until time.Time) error {
	if len(t.journaled) > 0 {
		if err := t.commit(ctx); err != nil {
			return err
		}
	}
	t.waiting, t.clock = nil, until
	return t.db.View(func(tx *store.Tx) error {
		for it := range tx.Desk(t.name).Waiting(t.end) {
			if it.FirstWindow.After(t.clock) {
				break
			}
			if len(t.waiting) >= loadSize && t.tooLate(it.Article) {
				t.status.Late++ // the window would only drop it, and there may be millions
				continue
			}
			t.waiting = append(t.waiting, it)
			if len(t.waiting) == loadSize && t.wall == nil {
				t.clock = it.FirstWindow
			}
		}
		return nil
	})
}

// closeLoaded closes the windows up to the clock.
func (t *Tracker) closeLoaded(ctx context.Context) error {
	for end, ok := t.next(t.clock); ok; end, ok = t.next(t.clock) {
		if err := cmp.Or(ctx.Err(), t.closeWindow(end)); err != nil {
			return err
		}
		if time.Since(t.lastCommit) > commitEvery {
			if err := t.commit(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// closeWindow closes one window, and counts it.
func (t *Tracker) closeWindow(end time.Time) error {
	began := time.Now()
	c, late, err := t.close(end, t.wall == nil && t.catchUp)
	t.dirty = true
	s := &t.status
	s.Closes++
	s.CloseTime += time.Since(began)
	s.Late += uint64(late)
	heartbeat := c.Outcome.Events[len(c.Outcome.Events)-1].Data.Window
	s.LastClose = time.Now()
	s.End = end
	s.Articles = heartbeat.Articles
	s.Topics = heartbeat.Topics
	t.log.Debug("window closed", zap.Time("end", s.End), zap.Int("articles", s.Articles), zap.Int("topics", s.Topics))
	return err
}

// commit stores the journal. While the disk refuses, it holds the desk and its
// sources still, so that nothing is lost and memory does not grow.
func (t *Tracker) commit(ctx context.Context) error {
	for t.dirty {
		err := t.db.Commit(t.journal)
		switch {
		case err == nil:
			t.dirty = false
			t.journaled = map[string]*window.Item{}
			t.lastCommit = time.Now()
			t.status.Commits++
			t.setProblem(t.wall.trouble())
			t.publish()
			return nil
		case errors.Is(err, store.ErrDamaged):
			return err
		}
		t.setProblem(err)
		t.makeRoom()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryEvery):
		}
	}
	return nil
}
