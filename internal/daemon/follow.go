package daemon

import (
	"context"
	"errors"
	"slices"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream/rss"
)

// following returns the settings of the desks that are to run under a config.
func (d *daemon) following(c *config.Config) (desks []config.Desk, err error) {
	if d.Demo {
		return c.Desks, nil
	}
	err = d.db.View(func(tx *store.Tx) error {
		desks, err = c.Following(tx.Subscriptions())
		return err
	})
	return desks, err
}

// A follower is the daemon as the pages that change its feeds see it.
type follower struct {
	*daemon
	stopping <-chan struct{}
}

func (f follower) Preview(ctx context.Context, feed rss.Subscription) (*rss.Feed, error) {
	return f.client.Preview(ctx, feed, f.config.Load().UserAgent())
}

func (f follower) Desk(name string) (string, error) {
	settings, err := f.config.Load().FeedDesk(name)
	if err != nil || slices.ContainsFunc(*f.desks.Load(), func(k *desk) bool { return k.Name == settings.Name }) {
		return settings.Name, err
	}
	// A feed in a desk that cannot go on would keep the daemon from starting.
	_, _, err = f.db.Resume(settings.Lineage())
	return settings.Name, err
}

func (f follower) Follow() error {
	done := make(chan error, 1)
	select {
	case f.feedChanges <- done:
		return <-done
	case <-f.stopping:
		return errors.New("trackerd is stopping, and will follow the change when it starts again")
	}
}
