package notify

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/times"
)

// Alertmanager keeps alerts only in memory, so it asks its clients to repeat
// them every 30 seconds to 3 minutes for as long as they fire.
const (
	repeatEvery = 30 * time.Second
	maxRepeated = 64 // alerts in one request
)

// keepFiring stores the alerts of a request that Alertmanager has accepted.
func (s *sender) keepFiring(r request) error {
	for _, e := range r.draft.events {
		if err := s.db.Fire(s.hook.Name, string(encode(labelsOf(e))), fireNow(e)); err != nil {
			return err
		}
	}
	return nil
}

// repeat posts the firing alerts again and again, until ctx ends. Time in which
// Alertmanager is down is added to theirs, so that they outlast its outage.
func (s *sender) repeat(ctx context.Context, every time.Duration) {
	log := s.log.With(zap.String("sink", s.hook.Name))
	for ctx.Err() == nil {
		began := time.Now()
		err := s.repeatOnce(ctx)
		if ctx.Err() != nil {
			return
		}
		wait := max(every, pauseFor(err))
		var lost time.Duration
		if reply, rejected := errors.AsType[*rejection](err); err != nil && (!rejected || !reply.final()) {
			lost = time.Since(began) + wait
		}
		if err != nil {
			log.Warn("the firing alerts could not be repeated, and will be tried again", zap.Error(err), zap.Duration("in", wait))
		}
		if err := s.db.Prolong(s.hook.Name, began, lost); err != nil {
			log.Warn("the firing alerts could not be stored", zap.Error(err))
		}
		times.Sleep(ctx, wait)
	}
}

func (s *sender) repeatOnce(ctx context.Context) error {
	firing, err := s.db.Firing(s.hook.Name, time.Now())
	if err != nil {
		return err
	}
	for some := range slices.Chunk(firing, maxRepeated) {
		var r request
		for _, f := range some {
			r.alerts = append(r.alerts, alert{event: f.Event})
		}
		r.target, _ = webURL(string(s.hook.URL))
		r.body = s.hook.postable(r.target, some)
		if err := s.postUnlessStopped(ctx, r); err != nil {
			return err
		}
	}
	return nil
}
