package daemon

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/notify"
)

// awaitChanges makes one change at a time to what runs, until ctx ends.
func (d *daemon) awaitChanges(ctx context.Context, stop func()) (err error) {
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case r := <-d.Reload:
			if d.Show { // it has nothing to reload, and should not outlive its terminal
				stop()
				return nil
			}
			err = d.reload(ctx, r)
		case done := <-d.feedChanges:
			desks, refused := d.prepare(d.config.Load())
			if refused == nil {
				err = d.switchTo(ctx, desks)
			}
			done <- errors.Join(refused, err)
		}
	}
	return err
}

// reload does all that can be refused before it stops anything, so its error
// is one that the old config would meet too.
func (d *daemon) reload(ctx context.Context, r Reload) error {
	desks, err := d.prepareReload(r)
	d.reloadFailed.Store(err != nil)
	if err != nil {
		d.Log.Error("the config was not reloaded, and the old one goes on", zap.Error(err))
		return nil
	}
	if err := d.switchTo(ctx, desks); err != nil {
		return err
	}
	d.config.Store(r.Config)
	d.Log.Info("the config was reloaded", zap.Int("desks", len(desks)), zap.Int("hooks", len(r.Config.Hooks)))
	return nil
}

// prepareReload changes the hooks and returns the next desks.
func (d *daemon) prepareReload(r Reload) ([]*desk, error) {
	if r.Err != nil {
		return nil, r.Err
	}
	old := d.config.Load()
	if old.HasSources() && !r.Config.HasSources() { // as when a file is read while it is being written
		return nil, errors.New("the new config has nothing to read; if that is meant, restart trackerd")
	}
	if err := errors.Join(r.Config.CheckSinks(), checkFixed(old, r.Config)); err != nil {
		return nil, err
	}
	desks, err := d.prepare(r.Config)
	if err != nil {
		return nil, err
	}
	return desks, d.hooks.Set(r.Config.Hooks)
}

// prepare returns the desks for a config and the stored feeds: the running ones
// that have not changed, and others that are known to open.
func (d *daemon) prepare(c *config.Config) (desks []*desk, err error) {
	next, err := d.following(c)
	if err != nil {
		return nil, err
	}
	running := *d.desks.Load()
	for _, settings := range next {
		same := slices.IndexFunc(running, func(k *desk) bool {
			return k.retention == c.Retention && reflect.DeepEqual(k.Desk, settings)
		})
		if same >= 0 {
			desks = append(desks, running[same])
			continue
		}
		k, err := d.newDesk(settings, c.Retention)
		if err != nil {
			return nil, err
		}
		desks = append(desks, k)
	}
	return desks, nil
}

// switchTo runs these desks and no others.
func (d *daemon) switchTo(ctx context.Context, desks []*desk) (err error) {
	running := *d.desks.Load()
	for _, old := range running {
		if !slices.Contains(desks, old) {
			old.stop()
		}
	}
	for i, k := range desks {
		if slices.Contains(running, k) {
			continue
		}
		// Its predecessor may have committed since it was prepared.
		desks[i], err = d.newDesk(k.Desk, k.retention)
		if err != nil {
			return err
		}
		desks[i].start(ctx, d.group)
	}
	d.setDesks(desks)
	return nil
}

// checkFixed refuses a change to what is set up only at the start.
func checkFixed(old, next *config.Config) error {
	var key string
	switch {
	case old.DB != next.DB:
		key = "db"
	case old.Listen != next.Listen:
		key = "listen"
	case old.Token != next.Token:
		key = "token"
	case old.KafkaOut != next.KafkaOut, old.KafkaOut != notify.KafkaTopics{} && !reflect.DeepEqual(old.Kafka, next.Kafka):
		key = "kafka's output or its connection"
	default:
		return nil
	}
	return fmt.Errorf("a change to %s needs a restart", key)
}
