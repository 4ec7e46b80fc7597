package tracker

import (
	"cmp"
	"context"
	"errors"
	"slices"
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
	}
	if err := t.commit(ctx); err != nil {
		return err
	}
	for _, delivered := range group {
		close(delivered.committed)
	}
	return t.prune()
}

// take journals a batch, without the articles whose ids are known.
func (t *Tracker) take(b stream.Batch) error {
	if t.wall != nil {
		t.wall.observe(b)
	}
	err := t.db.View(func(tx *store.Tx) error {
		stored := tx.Desk(t.name)
		for i := range b.Articles {
			if id := b.Articles[i].ID; t.ids[id] || stored.Lookup(id) != 0 {
				t.status.Duplicates++
				continue
			}
			a := b.Articles[i] // the source keeps its own
			t.date(&a, b)
			if a.Published.IsZero() {
				b.Rejects = append(slices.Clip(b.Rejects), stream.Reject{Origin: a.ID, Reason: "it has no date", Record: []byte(a.Title + "\n" + a.Body)})
				continue
			}
			t.accept(&a)
			t.ids[a.ID] = true
			t.status.Accepted++
		}
		return nil
	})
	t.journal.Note(b)
	t.status.Rejected += uint64(len(b.Rejects))
	t.clock, t.catchUp, t.dirty = later(t.clock, b.Clock), b.CatchUp, true
	return err
}

// date sets the times that the desk's clock decides.
func (t *Tracker) date(a *stream.Article, b stream.Batch) {
	switch {
	case t.wall != nil:
		t.wall.stamp(a, t.end)
		a.Backlog = a.Backlog || b.CatchUp
	case a.Published.IsZero():
		a.Published = cmp.Or(a.Seen, later(t.clock, b.Clock))
	}
}

// advance closes the windows that are due.
func (t *Tracker) advance(ctx context.Context) error {
	if t.wall != nil {
		end, ok := t.wall.due(t.end)
		t.report(t.wall.trouble())
		if !ok {
			return nil
		}
		return t.closeRound(end)
	}
	for end, ok := t.next(t.clock); ok; end, ok = t.next(t.clock) {
		if err := cmp.Or(ctx.Err(), t.closeRound(end)); err != nil {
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

// closeRound closes a window and, on the articles' own time, some that follow it.
func (t *Tracker) closeRound(end time.Time) error {
	began := time.Now()
	var r round
	for due := true; due; end, due = t.next(t.clock) {
		if full := r.cut(t.desk, end); full || t.wall != nil {
			break
		}
	}
	closed, err := r.finish(t.wall == nil && t.catchUp)
	t.dirty = true
	s := &t.status
	s.CloseTime += time.Since(began)
	for _, c := range closed {
		s.Closes++
		s.LastClose, s.End, s.Articles, s.Topics = time.Now(), c.Slice.End, len(c.Slice.Items), len(c.Topics)
		for _, it := range c.Admitted {
			if it.Published.Before(s.End.Add(-t.Length)) {
				s.Late++
			}
		}
		t.log.Debug("window closed", zap.Time("end", s.End), zap.Int("articles", s.Articles), zap.Int("topics", s.Topics))
	}
	return err
}

// commit stores the journal. While the disk refuses, it holds the desk and its
// sources still, so that nothing is lost and memory does not grow.
func (t *Tracker) commit(ctx context.Context) error {
	for t.dirty {
		err := t.db.Commit(t.journal)
		switch {
		case err == nil:
			t.dirty, t.ids, t.lastCommit = false, map[string]bool{}, time.Now()
			t.status.Commits++
			t.report(t.wall.trouble())
			t.publish()
			return nil
		case errors.Is(err, store.ErrDamaged):
			return err
		}
		t.report(err)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryEvery):
		}
	}
	return nil
}
