package tracker

import (
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/store"
)

// prune deletes some of the history that retention no longer covers. A long
// history goes a step at a time, between batches.
func (d *liveDesk) prune() error {
	if d.retention == 0 || d.end.Before(d.pruneAt) {
		return nil
	}
	now, err := d.settledEnd()
	if err != nil {
		return err
	}
	more, err := d.db.Prune(d.name, now.Add(-d.retention))
	if errors.Is(err, store.ErrDamaged) {
		return err
	}
	if err != nil {
		d.log.Warn("retention could not delete old history", zap.Error(err))
	}
	if !more {
		d.pruneAt = d.end.Add(min(d.retention, time.Hour))
	}
	return nil
}

// settledEnd returns the end from which retention is counted. A long leap does
// not count until it has stood as long, or a wrong clock would delete everything.
func (d *liveDesk) settledEnd() (end time.Time, err error) {
	end = d.end
	err = d.db.View(func(tx *store.Tx) error {
		if w, ok := tx.Desk(d.name).Window(end.Add(-longLeap)); ok && end.Sub(w.End) > 2*longLeap+d.Hop {
			end = w.End
		}
		return nil
	})
	return end, err
}
