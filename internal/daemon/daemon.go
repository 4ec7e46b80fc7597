// Package daemon wires the sources, the tracker, the store, the sinks and the
// web server into one process.
package daemon

import (
	"context"
	"errors"
	"net"
	"sync/atomic"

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
	Show    bool // it only shows what the database holds: no desk runs, and nothing is sent

	// Tasks are what it does for other commands, since it locks their database.
	Tasks []remote.Handler

	// Ready is called with the address of the pages, once they can be opened.
	Ready func(url string)

	// Reload brings configs to change to. One that cannot be used is logged,
	// and changes nothing.
	Reload <-chan Reload
}

// A Reload is the result of reading the config again.
type Reload struct {
	Config *config.Config
	Err    error
}

type daemon struct {
	Options
	config *config.Config
	db     *store.Store
	client *rss.Client // shared, so that its limit for each host holds across desks
	hooks  *notify.Hooks
	group  *errgroup.Group

	desks        atomic.Pointer[[]*desk] // replaced whole, since requests read it
	reloadFailed atomic.Bool
}

// Run runs a daemon until ctx ends, and then returns nil once all of it has
// stopped. It waits out trouble with feeds, Kafka, hooks and the disk.
func Run(ctx context.Context, c *config.Config, o Options) (err error) {
	d := &daemon{Options: o, config: c, client: rss.NewClient(o.Version)}
	if err := c.CheckSources(); err != nil && !o.Demo && !o.Show {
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
	if d.db, err = store.Open(c.DB, mode); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.db.Close()) }()
	d.hooks = notify.NewHooks(d.db, o.Log)
	defer d.hooks.Close()

	d.group, ctx = errgroup.WithContext(ctx)
	d.group.Go(func() error {
		if o.Show {
			d.desks.Store(new([]*desk))
			d.Log.Info("no source was given, so the database is only shown")
		} else if err := d.start(ctx); err != nil {
			return err
		}
		d.group.Go(func() error { return d.takeCommands(ctx, c.DB) })
		d.serve(ctx, listener)
		d.Log.Info("running", zap.String("version", o.Version), zap.String("db", c.DB), zap.Stringer("listen", listener.Addr()))
		d.Ready(pageURL(listener.Addr().(*net.TCPAddr)))
		return d.awaitReloads(ctx)
	})
	return d.group.Wait()
}

// start starts the sinks before the desks, so that they are owed every event.
func (d *daemon) start(ctx context.Context) error {
	desks := make([]*desk, len(d.config.Desks))
	for i, settings := range d.config.Desks {
		var err error
		if desks[i], err = d.newDesk(settings, d.config.Retention); err != nil {
			return err
		}
	}
	d.desks.Store(&desks)
	if err := d.hooks.Set(d.config.Hooks); err != nil {
		return err
	}
	if err := d.startKafkaOut(ctx); err != nil {
		return err
	}
	d.group.Go(func() error { d.keepReserve(ctx); return nil })
	for _, desk := range desks {
		desk.start(ctx, d.group)
	}
	return nil
}

func (d *daemon) startKafkaOut(ctx context.Context) error {
	outputs, err := notify.NewKafka(d.db, d.config.Kafka, d.config.KafkaOut, d.Log)
	for _, out := range outputs {
		d.group.Go(func() error { out.Run(ctx); return nil })
	}
	return err
}
