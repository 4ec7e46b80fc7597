// Package daemon wires the sources, the tracker, the store, the sinks and the
// web server into one process.
package daemon

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/notify"
	"github.com/trackerd/trackerd/internal/remote"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream/rss"
)

// Options are what a daemon needs besides its config.
type Options struct {
	Version string
	Log     *zap.Logger
	Demo    bool // the desk reads an invented newswire

	// Show says that only a database was named. If that has news, and has never
	// had a feed added on the pages, no desk runs and nothing is sent.
	Show bool

	// Tasks are what it does for other commands, since it locks their database.
	Tasks []remote.Handler

	// Ready is called with the address of the pages, once they can be opened.
	Ready func(url string)

	// Reload brings configs to change to. One that cannot be used is logged,
	// and changes nothing. A daemon that only shows a database stops instead.
	Reload <-chan Reload
}

// A Reload is the result of reading the config again.
type Reload struct {
	Config *config.Config
	Err    error
}

type daemon struct {
	Options
	db     *store.Store
	client *rss.Client // shared, so that its limit for each host holds across desks
	hooks  *notify.Hooks
	group  *errgroup.Group

	feedChanges chan chan<- error // each is answered once the stored feeds are followed

	config       atomic.Pointer[config.Config]
	desks        atomic.Pointer[[]*desk] // replaced whole, since requests read it
	reloadFailed atomic.Bool
}

// Run runs a daemon until ctx ends, and then returns nil once all of it has
// stopped. It waits out trouble with feeds, Kafka, hooks and the disk.
func Run(ctx context.Context, c *config.Config, o Options) (err error) {
	d := &daemon{Options: o, client: rss.NewClient(o.Version), feedChanges: make(chan chan<- error)}
	d.config.Store(c)
	d.desks.Store(new([]*desk))
	if err := c.CheckSinks(); err != nil && !o.Demo && !o.Show {
		return err
	}
	listener, err := d.listen()
	if err != nil {
		return err
	}
	defer listener.Close()

	mode := store.Write
	if o.Demo {
		mode = store.Demo
	}
	d.db, err = store.Open(c.DB, mode)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.db.Close()) }()
	d.hooks = notify.NewHooks(d.db, o.Log)
	defer d.hooks.Close()

	d.Show, err = d.onlyShows()
	if err != nil {
		return err
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	d.group, ctx = errgroup.WithContext(ctx)
	d.group.Go(func() error {
		if d.Show {
			d.Log.Info("no source was given, so the database is only shown")
		} else if err := d.start(ctx); err != nil {
			return err
		}
		d.group.Go(func() error { return d.takeCommands(ctx, c.DB) })
		d.serve(ctx, listener)
		d.Log.Info("running", zap.String("version", o.Version), zap.String("db", c.DB), zap.Stringer("listen", listener.Addr()))
		if d.Demo {
			if err := d.awaitHistory(ctx); err != nil || ctx.Err() != nil {
				return err
			}
		}
		d.Ready(pageURL(listener.Addr().(*net.TCPAddr)))
		return d.awaitChanges(ctx, stop)
	})
	return d.group.Wait()
}

// onlyShows reports whether a daemon that was given nothing to do should leave its
// database as it is. It follows the page's feeds, unless that would retire hooks.
func (d *daemon) onlyShows() (bool, error) {
	if !d.Show {
		return false, nil
	}
	sinks, err := d.db.Sinks()
	if err != nil {
		return false, err
	}
	hasHooks := slices.ContainsFunc(sinks, func(s store.Sink) bool { return !s.Retired })
	var hasNews, hasFeeds bool
	err = d.db.View(func(tx *store.Tx) error {
		hasNews, hasFeeds = len(tx.Desks()) > 0, tx.EverSubscribed()
		return nil
	})
	if hasFeeds && hasHooks {
		d.Log.Warn("the page's feeds are not followed, since this database's hooks would miss their alerts; give its --hook or --config, or a --config without them")
		return true, err
	}
	return hasNews && !hasFeeds, err
}

// awaitHistory returns once the demo's desk has closed the last window that was due, or ctx ends.
func (d *daemon) awaitHistory(ctx context.Context) error {
	k := (*d.desks.Load())[0]
	due := k.created.Add(-k.Window.Hop)
	d.Log.Info("reading the demo's history")
	for {
		changed := d.db.Changed()
		var end time.Time
		err := d.db.View(func(tx *store.Tx) error {
			end = tx.Desk(k.Name).State.End
			return nil
		})
		if err != nil || !end.Before(due) {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil
		}
	}
}

// setDesks notes which desks run, so that the pages drop one that has been renamed or removed.
func (d *daemon) setDesks(desks []*desk) {
	d.desks.Store(&desks)
	var names []string
	for _, k := range desks {
		names = append(names, k.Name)
	}
	if err := d.db.SetRunning(names); err != nil {
		d.Log.Warn("the pages may show the stories of a desk that no longer runs", zap.Error(err))
	}
}

// start starts the sinks before the desks, so that they are owed every event.
func (d *daemon) start(ctx context.Context) error {
	c := d.config.Load()
	desks, err := d.prepare(c)
	if err != nil {
		return err
	}
	for _, settings := range c.Desks {
		if !slices.ContainsFunc(desks, func(k *desk) bool { return k.Name == settings.Name }) {
			d.Log.Warn("the desk has nothing to read yet; add feeds on the pages, or give it --feed, --opml or --kafka-in", zap.String("desk", settings.Name))
		}
	}
	d.setDesks(desks)
	if err := d.hooks.Set(c.Hooks); err != nil {
		return err
	}
	if err := d.startKafkaOut(ctx, c); err != nil {
		return err
	}
	d.group.Go(func() error {
		d.keepReserve(ctx)
		return nil
	})
	for _, desk := range desks {
		desk.start(ctx, d.group)
	}
	return nil
}

func (d *daemon) startKafkaOut(ctx context.Context, c *config.Config) error {
	outputs, err := notify.NewKafka(d.db, c.Kafka, c.KafkaOut, d.Log)
	for _, out := range outputs {
		d.group.Go(func() error {
			out.Run(ctx)
			return nil
		})
	}
	return err
}
