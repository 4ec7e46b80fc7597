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
	// maxSuspectReplies is how many suspect replies in a row one event may get
	// before the events behind it go first.
	maxSuspectReplies = 8

	// stopTimeout lets a request finish when the hook is stopped, so that a restart
	// does not repeat it.
	stopTimeout = 2 * time.Second
)

// A sender delivers one hook's alerts, one request at a time.
type sender struct {
	hook   Hook
	db     *store.Store
	client *http.Client
	log    *zap.Logger

	posted         time.Time // the last attempt
	accepted       time.Time // the last success
	sendSingly     int       // how many alerts of a refused burst are yet to be tried alone
	suspectReplies int       // in a row
	suspectAlert   uint64    // the position of the alert that got them
}

// deliver is a deliverFunc. It makes one request: of new alerts if there are
// any, and otherwise of refused ones that are queued to go again.
func (s *sender) deliver(ctx context.Context, entries []store.Entry) (p progress, err error) {
	picker, err := newPicker(s.db, s.hook)
	if err != nil {
		return p, err
	}
	var alerts []alert
	stops := []progress{{}} // the progress once so many of the alerts are sent
	var refused progress    // and if the first is refused
	for ; p.done < len(entries) && len(alerts) < s.hook.Preset.service().burst; p.done++ {
		if entries[p.done].CatchUp {
			continue
		}
		before := picker.recent
		a, err := picker.pick(entries[p.done])
		if err != nil {
			return progress{}, err
		}
		if a == nil {
			continue
		}
		if len(alerts) == 0 {
			refused = progress{done: p.done + 1, recent: before}
		}
		alerts = append(alerts, *a)
		stops = append(stops, progress{p.done + 1, len(alerts), picker.recent})
	}
	if len(alerts) == 0 {
		p.recent = picker.recent
		p.sent, err = s.resend(ctx)
		return p, err
	}
	settled, sent, err := s.send(ctx, alerts, true)
	if settled > sent {
		return refused, err
	}
	return stops[sent], err
}

func (s *sender) resend(ctx context.Context) (sent int, err error) {
	queued, err := s.db.Queued(s.hook.Name, largestBurst)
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
	// If the receiver has accepted other events since, it is up, and the fault is in this one.
	_, sent, err = s.send(ctx, alerts, !s.accepted.After(queued[0].At))
	for _, a := range alerts[:sent] {
		err = errors.Join(err, s.db.Resent(s.hook.Name, a.position))
	}
	return sent, err
}

// send posts the first few alerts. They are settled if they were sent, or were
// refused and have been kept. An alert that crashes the receiver is kept too,
// and stays queued if the receiver may just be down.
func (s *sender) send(ctx context.Context, alerts []alert, mayBeDown bool) (settled, sent int, err error) {
	if s.sendSingly > 0 {
		alerts = alerts[:1]
	}
	r := s.hook.compose(alerts)
	err = s.postUnlessStopped(ctx, r)
	if err == nil && s.hook.Preset == Alertmanager {
		err = s.keepFiring(r)
	}
	if err == nil {
		s.accepted = time.Now()
		s.suspectReplies = 0
		s.sendSingly = max(s.sendSingly-1, 0)
		return len(r.alerts), len(r.alerts), nil
	}
	reply, rejected := errors.AsType[*rejection](err)
	if !rejected || !reply.final() && !s.keepsFailingOn(alerts[0], reply) {
		return 0, 0, err
	}
	if len(r.alerts) > 1 { // one bad alert must not take the others with it
		s.sendSingly = len(r.alerts)
		return s.send(ctx, alerts, mayBeDown)
	}

	s.suspectReplies = 0
	s.sendSingly = max(s.sendSingly-1, 0)
	refusal := store.Refusal{
		Sink: s.hook.Name, Position: alerts[0].position, Event: alerts[0].event,
		At: time.Now().UTC(), Reason: reply.Error(), Queued: mayBeDown && !reply.final(),
	}
	if err := s.db.Refuse(refusal); err != nil {
		return 0, 0, err
	}
	if refusal.Queued {
		return 1, 0, reply
	}
	s.log.Error("a hook refused an event; once that is mended, run: trackerd hooks resend",
		zap.String("sink", s.hook.Name), zap.Uint64("position", refusal.Position), zap.Error(reply))
	return 1, 0, nil
}

// keepsFailingOn counts a reply, and reports whether the alert has had
// too many suspect ones in a row.
func (s *sender) keepsFailingOn(a alert, reply *rejection) bool {
	if reply.verdict != suspect || s.suspectAlert != a.position {
		s.suspectAlert, s.suspectReplies = a.position, 0
	}
	if reply.verdict == suspect {
		s.suspectReplies++
	}
	return s.suspectReplies >= maxSuspectReplies
}

// post makes one attempt, no sooner than the service's rate limit allows.
func (s *sender) post(ctx context.Context, r request) error {
	times.Sleep(ctx, time.Until(s.posted.Add(s.hook.Preset.service().interval)))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	requestCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopTimeout, cancel) })()
	err := s.hook.post(requestCtx, s.client, r)
	s.posted = time.Now()
	return err
}
