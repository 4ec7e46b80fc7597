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

func (d *daemon) awaitReloads(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case r := <-d.Reload:
			if err := d.reload(ctx, r); err != nil {
				return err
			}
		}
	}
}

// reload does all that can be refused before it stops anything, so its error
// is one that the old config would meet too.
func (d *daemon) reload(ctx context.Context, r Reload) error {
	desks, err := d.prepare(r)
	d.reloadFailed.Store(err != nil)
	if err != nil {
		d.Log.Error("the config was not reloaded, and the old one goes on", zap.Error(err))
		return nil
	}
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
		if desks[i], err = d.newDesk(k.Desk, k.retention); err != nil {
			return err
		}
		desks[i].start(ctx, d.group)
	}
	d.config = r.Config
	d.desks.Store(&desks)
	d.Log.Info("the config was reloaded", zap.Int("desks", len(desks)), zap.Int("hooks", len(d.config.Hooks)))
	return nil
}

// prepare changes the hooks and returns the next desks: the running ones that
// have not changed, and others that are known to open.
func (d *daemon) prepare(r Reload) (desks []*desk, err error) {
	if r.Err != nil {
		return nil, r.Err
	}
	if err := errors.Join(r.Config.CheckSources(), checkFixed(d.config, r.Config)); err != nil {
		return nil, err
	}
	running := *d.desks.Load()
	for _, settings := range r.Config.Desks {
		same := slices.IndexFunc(running, func(k *desk) bool {
			return k.retention == r.Config.Retention && reflect.DeepEqual(k.Desk, settings)
		})
		if same >= 0 {
			desks = append(desks, running[same])
			continue
		}
		k, err := d.newDesk(settings, r.Config.Retention)
		if err != nil {
			return nil, err
		}
		desks = append(desks, k)
	}
	return desks, d.hooks.Set(r.Config.Hooks)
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
