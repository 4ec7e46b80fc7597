package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/demo"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/stream/kafka"
	"github.com/trackerd/trackerd/stream/rss"
)

// A source delivers batches until its context ends.
type source func(context.Context, stream.Deliver) error

// A desk is a tracker and its sources. It starts and stops as one, and apart
// from other desks, so that a reload disturbs only what it changes.
type desk struct {
	config.Desk
	retention time.Duration
	feeds     map[string]stream.FeedState // by key, as they stand before any poll
	tracker   *tracker.Tracker
	kafka     *kafka.Source // nil without topics
	sources   []source
	created   time.Time
	stop      func() // set by start; returns once nothing more can be committed
}

// newDesk returns a desk that will go on from its last commit.
func (d *daemon) newDesk(settings config.Desk, retention time.Duration) (k *desk, err error) {
	k = &desk{Desk: settings, retention: retention, feeds: settings.Feeds.States(), created: time.Now()}
	k.tracker, err = tracker.New(d.db, d.Log, tracker.Desk{
		Settings: k.Lineage(), Feeds: len(k.feeds), Kafka: len(k.Kafka.Topics) > 0, Retention: retention,
	})
	if err != nil {
		return nil, err
	}
	log := d.Log.With(zap.String("desk", k.Name))
	if len(k.Kafka.Topics) > 0 {
		k.kafka, err = kafka.New(k.Kafka, log)
		if err != nil {
			return nil, err
		}
	}
	return k, d.db.View(func(tx *store.Tx) error {
		stored := tx.Desk(k.Name)
		feeds := stored.Feeds()
		offsets := stored.Offsets()
		clock := stored.Clock
		if len(k.feeds) > 0 {
			k.sources = append(k.sources, k.afterCatchUp(rss.NewPoller(d.client, k.Feeds, feeds, log).Run))
		}
		if k.kafka != nil {
			k.sources = append(k.sources, func(ctx context.Context, deliver stream.Deliver) error {
				return k.kafka.Run(ctx, offsets, clock, deliver)
			})
		}
		if d.Demo {
			k.sources = append(k.sources, func(ctx context.Context, deliver stream.Deliver) error { return demo.Run(ctx, feeds, deliver) })
		}
		return nil
	})
}

// afterCatchUp holds a poller back until the tracker can take its batches.
func (k *desk) afterCatchUp(poll source) source {
	return func(ctx context.Context, deliver stream.Deliver) error {
		select {
		case <-k.tracker.Polling():
			return poll(ctx, deliver)
		case <-ctx.Done():
			return nil
		}
	}
}

// start runs the desk in the daemon's group, which its failure ends.
func (k *desk) start(ctx context.Context, daemon *errgroup.Group) {
	ctx, cancel := context.WithCancel(ctx)
	parts, ctx := errgroup.WithContext(ctx)
	parts.Go(func() error { return k.tracker.Run(ctx) })
	for _, read := range k.sources {
		parts.Go(func() error {
			// A source is cancelled when its tracker fails, and must not hide why.
			if err := read(ctx, k.tracker.Deliver); !errors.Is(err, context.Canceled) {
				return err
			}
			return nil
		})
	}
	stopped := make(chan struct{})
	k.stop = func() {
		cancel()
		<-stopped
	}
	daemon.Go(func() error {
		defer close(stopped)
		if err := parts.Wait(); err != nil {
			return fmt.Errorf("desk %s: %w", k.Name, err)
		}
		return nil
	})
}
