package tracker

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"iter"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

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
// order does not matter, and they are changed in place. What memory should not
// hold of them waits in temporary files.
func Replay(ctx context.Context, articles iter.Seq2[*stream.Article, error], o ReplayOptions) (err error) {
	r := &replay{ReplayOptions: o, out: bufio.NewWriterSize(o.Events, 1<<16), lastCommit: time.Now()}
	in := input{}
	defer in.close()
	if err := in.sort(articles, o.Settings); err != nil {
		return err
	}
	if err := r.plan(in); err != nil {
		return err
	}
	if o.Snapshots != "" {
		r.snapshots, err = openSnapshots(o.Snapshots, r.desks)
		if err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, r.snapshots.close()) }()
	}
	if o.Store != nil {
		if err := o.Store.Export(r.out, store.Events); err != nil {
			return err
		}
	}
	err = r.run(ctx)
	return cmp.Or(r.committing.Wait(), err)
}

type replay struct {
	ReplayOptions
	desks      []*plannedDesk
	out        *bufio.Writer
	snapshots  *snapshots
	unsent     []store.Entry // not yet committed
	lastCommit time.Time
	committing errgroup.Group // the one commit that may be under way
	reported   uint64         // articles
}

// plan readies the desks, in order of their names.
func (r *replay) plan(in input) error {
	for _, name := range slices.Sorted(maps.Keys(in)) {
		d, err := planDesk(in[name], r.ReplayOptions)
		if err != nil {
			return err
		}
		r.desks = append(r.desks, d)
	}
	if r.Store == nil {
		return nil
	}
	return r.Store.View(func(tx *store.Tx) error { return skipStored(tx, r.desks) })
}

// run closes every window, and commits.
func (r *replay) run(ctx context.Context) error {
	for _, d := range r.desks {
		d.queue = d.readAhead()
		defer d.queue.stop()
	}
	for d, end := r.next(); d != nil; d, end = r.next() {
		d.acceptUpTo(end)
		if err := cmp.Or(ctx.Err(), d.queue.err); err != nil {
			return err
		}
		if err := r.close(d, end); err != nil {
			return err
		}
	}
	for _, d := range r.desks {
		if err := r.storeRest(d); err != nil {
			return err
		}
	}
	return r.commit(true)
}

// storeRest stores the articles that have to wait for a later window.
func (r *replay) storeRest(d *plannedDesk) error {
	for r.Store != nil && d.queue.first() != nil {
		d.accept(d.queue.take())
		if err := r.commitIfDue(); err != nil {
			return err
		}
	}
	return d.queue.err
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
	return r.commitIfDue()
}

func (r *replay) commitIfDue() error {
	if time.Since(r.lastCommit) < commitEvery {
		return nil
	}
	return r.commit(false)
}

// commit begins to store what has been done, if there is a store, and then to
// print its events. That goes on beside the next windows.
func (r *replay) commit(last bool) error {
	if err := r.committing.Wait(); err != nil {
		return err
	}
	keep := func() error { return nil }
	if r.Store != nil {
		// The snapshots may be ahead of the store, and never behind it.
		if r.snapshots != nil {
			if err := r.snapshots.sync(); err != nil {
				return err
			}
		}
		journals := make([]*store.Journal, len(r.desks))
		for i, d := range r.desks {
			journals[i], d.journal.Backfilling = d.journal, !last
		}
		keep = r.Store.Prepare(journals...)
	}
	events := r.unsent
	r.unsent = nil
	r.lastCommit = time.Now()
	r.committing.Go(func() error {
		if err := keep(); err != nil {
			return err
		}
		return r.print(events)
	})
	return nil
}

func (r *replay) print(events []store.Entry) error {
	for _, e := range events {
		_, _ = r.out.Write(e.JSON) // Flush reports any error
		_ = r.out.WriteByte('\n')
	}
	return r.out.Flush()
}
