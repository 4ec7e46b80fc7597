package tracker

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

// DefaultDesk takes the articles that name no desk.
const DefaultDesk = "news"

// ReplayOptions say how to replay. Only Settings and Events are required.
type ReplayOptions struct {
	Settings func(desk string) lineage.Settings
	Events   io.Writer // takes JSON Lines, by time and then desk

	Until     time.Time    // closes the windows up to this time, and no others
	Store     *store.Store // stores everything; a replay that it already holds is resumed
	Snapshots string       // the file to write each window's topics to

	// Progress is told each time that some more articles have been taken in.
	Progress func(articles int64)
}

// Replay takes articles through their desks' windows on their own times. Their
// order does not matter, and they are changed in place.
func Replay(ctx context.Context, articles []stream.Article, o ReplayOptions) (err error) {
	r := &replay{ReplayOptions: o, out: bufio.NewWriterSize(o.Events, 1<<16), lastCommit: time.Now()}
	if r.desks, err = planDesks(articles, o); err != nil {
		return err
	}
	if o.Snapshots != "" {
		if r.snapshots, err = openSnapshots(o.Snapshots, r.desks); err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, r.snapshots.close()) }()
	}
	if o.Store != nil {
		if err := o.Store.Export(r.out, store.Events); err != nil {
			return err
		}
	}
	for d, end := r.next(); d != nil; d, end = r.next() {
		d.acceptUpTo(end)
		if err := cmp.Or(ctx.Err(), r.close(d, end)); err != nil {
			return err
		}
	}
	for _, d := range r.desks {
		d.acceptNext(len(d.input)) // they are stored, to wait for a later window
	}
	return r.commit()
}

type replay struct {
	ReplayOptions
	desks      []*plannedDesk
	out        *bufio.Writer
	snapshots  *snapshots
	unsent     []store.Entry // not yet committed
	lastCommit time.Time
	reported   uint64 // articles
}

// next returns the earliest window of any desk, or no desk at the end.
func (r *replay) next() (first *plannedDesk, end time.Time) {
	for _, d := range r.desks {
		if e, ok := d.nextEnd(); ok && (first == nil || e.Before(end)) {
			first, end = d, e
		}
	}
	return first, end
}

// close closes a desk's window, and commits if it is time to.
func (r *replay) close(d *plannedDesk, end time.Time) error {
	c, _, err := d.close(end, true) // a backfill pages nobody
	if err != nil {
		return err
	}
	r.unsent = append(r.unsent, c.Events...)
	if r.snapshots != nil {
		if err := r.snapshots.write(d.desk); err != nil {
			return err
		}
	}
	if r.Progress != nil && len(c.Slice.Arrived) > 0 {
		var accepted uint64
		for _, d := range r.desks {
			accepted += d.accepted
		}
		r.Progress(int64(accepted - r.reported))
		r.reported = accepted
	}
	if time.Since(r.lastCommit) < commitEvery {
		return nil
	}
	return r.commit()
}

// commit stores what has been done, if there is a store, and prints its events.
func (r *replay) commit() error {
	if r.Store != nil {
		// The snapshots may be ahead of the store, and never behind it.
		if r.snapshots != nil {
			if err := r.snapshots.sync(); err != nil {
				return err
			}
		}
		journals := make([]*store.Journal, len(r.desks))
		for i, d := range r.desks {
			journals[i] = d.journal
		}
		if err := r.Store.Commit(journals...); err != nil {
			return err
		}
	}
	for _, e := range r.unsent {
		_, _ = r.out.Write(e.JSON) // Flush reports any error
		_ = r.out.WriteByte('\n')
	}
	r.unsent, r.lastCommit = r.unsent[:0], time.Now()
	return r.out.Flush()
}
