package tracker

import (
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/store"
)

// prune deletes some of the history that retention no longer covers. A long
// history goes a step at a time, between batches.
func (t *Tracker) prune() error {
	if t.retention == 0 || t.end.Before(t.pruneAt) {
		return nil
	}
	now, err := t.settledEnd()
	if err != nil {
		return err
	}
	more, err := t.db.Prune(t.name, now.Add(-t.retention))
	if errors.Is(err, store.ErrDamaged) {
		return err
	}
	if err != nil {
		t.log.Warn("retention could not delete old history", zap.Error(err))
	}
	if !more {
		t.pruneAt = t.end.Add(min(t.retention, time.Hour))
	}
	return nil
}

// settledEnd returns the end from which retention is counted. After a long
// leap of the clock it stays at the end before the leap for a day, or a wrong
// clock would delete everything.
func (t *Tracker) settledEnd() (end time.Time, err error) {
	end = t.end
	err = t.db.View(func(tx *store.Tx) error {
		if w, ok := tx.Desk(t.name).Window(end.Add(-longLeap)); ok && end.Sub(w.End) > 2*longLeap+t.Hop {
			end = w.End
		}
		return nil
	})
	return end, err
}

// makeRoom applies the retention ahead of a commit that the disk has refused.
func (t *Tracker) makeRoom() {
	if t.retention == 0 {
		return
	}
	now, err := t.settledEnd()
	if err == nil {
		err = t.db.MakeRoom(t.name, now.Add(-t.retention))
	}
	if err != nil {
		t.log.Debug("retention could not make room", zap.Error(err)) // the refusal has been reported
	}
}
