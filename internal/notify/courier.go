package notify

import (
	"context"
	"errors"
	"net/http"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/store"
)

const (
	// patience is how many times running a receiver may fail on one event, in a
	// way that is suspect, before the events behind it go first.
	patience = 8

	// grace lets a request finish when the hook is stopped, so that a restart
	// does not repeat it.
	grace = 2 * time.Second
)

// A courier delivers one hook's alerts, one request at a time.
type courier struct {
	hook   Hook
	db     *store.Store
	client *http.Client
	log    *zap.Logger

	posted   time.Time // the last attempt
	accepted time.Time // the last success
	singly   int       // how many alerts of a refused burst are yet to be tried alone
	crashes  int       // the run of suspect replies
	suspect  uint64    // the position of the alert that got them
}

// deliver is a deliverFunc. It makes one request: of new alerts if there are
// any, and otherwise of refused ones that are queued to go again.
func (c *courier) deliver(ctx context.Context, entries []store.Entry) (p progress, err error) {
	picker, err := newPicker(c.db, c.hook)
	if err != nil {
		return p, err
	}
	var alerts []alert
	stops := []progress{{}} // the progress once so many of the alerts are sent
	var refused progress    // and if the first is refused
	for ; p.done < len(entries) && len(alerts) < c.hook.Preset.service().burst; p.done++ {
		if entries[p.done].CatchUp {
			continue
		}
		before := picker.told
		a, err := picker.pick(entries[p.done])
		if err != nil {
			return progress{}, err
		}
		if a == nil {
			continue
		}
		if len(alerts) == 0 {
			refused = progress{done: p.done + 1, told: before}
		}
		alerts = append(alerts, *a)
		stops = append(stops, progress{p.done + 1, len(alerts), picker.told})
	}
	if len(alerts) == 0 {
		p.told = picker.told
		p.sent, err = c.resend(ctx)
		return p, err
	}
	settled, sent, err := c.send(ctx, alerts, true)
	if settled > sent {
		return refused, err
	}
	return stops[sent], err
}

func (c *courier) resend(ctx context.Context) (sent int, err error) {
	queued, err := c.db.Queued(c.hook.Name, largestBurst)
	if err != nil || len(queued) == 0 {
		return 0, err
	}
	alerts := make([]alert, len(queued))
	for i, r := range queued {
		alerts[i], err = newAlert(r.Position, r.Event)
		if err != nil {
			return 0, err
		}
	}
	// A receiver that has since taken other events is not down: it is this one that it cannot take.
	_, sent, err = c.send(ctx, alerts, !c.accepted.After(queued[0].At))
	for _, a := range alerts[:sent] {
		err = errors.Join(err, c.db.Resent(c.hook.Name, a.position))
	}
	return sent, err
}

// send posts the first few alerts. They are settled if they were sent, or were
// refused and have been kept. An alert that crashes the receiver is kept too,
// and stays queued if the receiver may just be down.
func (c *courier) send(ctx context.Context, alerts []alert, mayBeDown bool) (settled, sent int, err error) {
	if c.singly > 0 {
		alerts = alerts[:1]
	}
	r := c.hook.compose(alerts)
	err = c.postUnlessStopped(ctx, r)
	if err == nil && c.hook.Preset == Alertmanager {
		err = c.keepFiring(r)
	}
	if err == nil {
		c.accepted = time.Now()
		c.crashes = 0
		c.singly = max(c.singly-1, 0)
		return len(r.alerts), len(r.alerts), nil
	}
	reply, rejected := errors.AsType[*rejection](err)
	if !rejected || !reply.final() && !c.crashesOn(alerts[0], reply) {
		return 0, 0, err
	}
	if len(r.alerts) > 1 { // one bad alert must not take the others with it
		c.singly = len(r.alerts)
		return c.send(ctx, alerts, mayBeDown)
	}

	c.crashes = 0
	c.singly = max(c.singly-1, 0)
	refusal := store.Refusal{
		Sink: c.hook.Name, Position: alerts[0].position, Event: alerts[0].event,
		At: time.Now().UTC(), Reason: reply.Error(), Queued: mayBeDown && !reply.final(),
	}
	if err := c.db.Refuse(refusal); err != nil {
		return 0, 0, err
	}
	if refusal.Queued {
		return 1, 0, reply
	}
	c.log.Error("a hook refused an event; once that is mended, run: trackerd hooks resend",
		zap.String("sink", c.hook.Name), zap.Uint64("position", refusal.Position), zap.Error(reply))
	return 1, 0, nil
}

// crashesOn counts a reply, and reports whether patience with a has run out.
func (c *courier) crashesOn(a alert, reply *rejection) bool {
	if reply.verdict != suspect || c.suspect != a.position {
		c.suspect, c.crashes = a.position, 0
	}
	if reply.verdict == suspect {
		c.crashes++
	}
	return c.crashes >= patience
}

// post makes one attempt, at the service's pace.
func (c *courier) post(ctx context.Context, r request) error {
	times.Sleep(ctx, time.Until(c.posted.Add(c.hook.Preset.service().pace)))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	err := c.hook.post(lingering, c.client, r)
	c.posted = time.Now()
	return err
}
