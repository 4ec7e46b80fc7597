package notify

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/store"
)

const pageSize = 500 // log entries read at a time

// A deliverFunc takes the entries after a sink's cursor, of which there may be
// none. Its progress counts even with an error.
type deliverFunc func(ctx context.Context, entries []store.Entry) (progress, error)

type progress struct {
	done   int                 // entries, from the first
	sent   int                 // events
	recent []store.RecentAlert // by the end of those entries
}

// followLog keeps a sink that has joined the log up to date, until ctx ends. It
// never gives up: a failure only makes it wait longer, up to about a minute.
func followLog(ctx context.Context, db *store.Store, name string, log *zap.Logger, deliver deliverFunc) {
	retry := backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2, MaxInterval: time.Minute, RandomizationFactor: 0.2}
	log = log.With(zap.String("sink", name))
	f := logReader{db: db, name: name, deliver: deliver}
	for failing := false; ctx.Err() == nil; {
		changed := db.Changed()
		moved, err := f.deliverPage(ctx)
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			failing = true
			wait := max(retry.NextBackOff(), pauseFor(err))
			log.Warn("delivery failed, and will be tried again", zap.Error(err), zap.Duration("in", wait.Round(time.Second)))
			times.Sleep(ctx, wait)
			continue
		}
		if failing {
			failing = false
			retry.Reset()
			log.Info("delivery goes on")
		}
		if !moved {
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	}
}

// A logReader moves one sink's cursor.
type logReader struct {
	db         *store.Store
	name       string
	deliver    deliverFunc
	unrecorded *store.Attempt // which the store could not write
}

// deliverPage offers deliver one page of the log, and records what came of it.
func (f *logReader) deliverPage(ctx context.Context) (moved bool, err error) {
	// On a full disk, going on would send the same alert again and again.
	if f.unrecorded != nil {
		return true, f.record(*f.unrecorded)
	}
	sink, entries, err := f.db.Unsent(f.name, pageSize)
	if err != nil {
		return false, err
	}
	// A Retry-After outlasts a restart. One longer than any that is granted
	// means that the clock was set back.
	if wait := time.Until(sink.NotBefore); wait > 0 && wait <= longestPause {
		times.Sleep(ctx, wait)
		return true, nil
	}
	p, err := f.deliver(ctx, entries)
	attempt := store.Attempt{At: time.Now(), Delivered: p.sent}
	if p.done > 0 {
		attempt.Cursor = entries[p.done-1].Position
		attempt.Recent = p.recent
	}
	moved = p.done > 0 || p.sent > 0
	switch {
	case err != nil && ctx.Err() == nil:
		attempt.Error = err.Error()
		if pause := pauseFor(err); pause > 0 {
			attempt.NotBefore = attempt.At.Add(pause)
		}
	case !moved && (sink.Failing.IsZero() || ctx.Err() != nil):
		return false, nil // nothing to record
	}
	return moved, errors.Join(err, f.record(attempt))
}

func (f *logReader) record(a store.Attempt) error {
	f.unrecorded = nil
	err := f.db.Advance(f.name, a)
	if err != nil {
		f.unrecorded = &a
	}
	return err
}

// pauseFor returns how long the other end asked to be left alone.
func pauseFor(err error) time.Duration {
	if r, ok := errors.AsType[*rejection](err); ok {
		return r.pause
	}
	return 0
}
