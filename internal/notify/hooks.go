package notify

import (
	"context"
	"net/http"
	"reflect"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/httpx"
	"github.com/trackerd/trackerd/store"
)

// Hooks runs a changing set of hooks, each on its own, so that one which is
// down delays no other.
type Hooks struct {
	db          *store.Store
	log         *zap.Logger
	client      *http.Client
	repeatEvery time.Duration

	mu      sync.Mutex
	running []running
}

type running struct {
	hook   Hook
	cancel context.CancelFunc
	done   chan struct{}
}

// NewHooks returns an empty set. Close it before db.
func NewHooks(db *store.Store, log *zap.Logger) *Hooks {
	return &Hooks{db: db, log: log, client: newClient(), repeatEvery: repeatEvery}
}

// Set runs these hooks and no others. A new hook is owed every event that is
// committed after Set returns, and one that has not changed is not disturbed.
func (h *Hooks) Set(hooks []Hook) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	before, err := h.db.Sinks()
	if err != nil {
		return err
	}
	hooks = keepNames(hooks, before)
	for _, hook := range hooks {
		sink := store.Sink{Name: hook.Name, Kind: string(hook.Preset), Target: httpx.Origin(string(hook.URL)), Digest: hook.digest()}
		if err := h.db.Join(sink, false); err != nil {
			return err
		}
	}
	h.keepOnly(hooks)
	for _, hook := range hooks {
		if !slices.ContainsFunc(h.running, func(r running) bool { return r.hook.Name == hook.Name }) {
			if err := h.start(hook); err != nil {
				return err
			}
		}
	}
	return h.retire(before, hooks)
}

// Close stops every hook. What they have not sent waits in the store.
func (h *Hooks) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.keepOnly(nil)
	h.client.CloseIdleConnections()
}

func (h *Hooks) start(hook Hook) error {
	if hook.Briefing.IsZero() { // so that one which is set later starts afresh
		if err := h.db.SetBriefingState(hook.Name, store.BriefingState{}); err != nil {
			return err
		}
	}
	briefed, err := h.db.BriefingState(hook.Name)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	r := running{hook, cancel, make(chan struct{})}
	h.running = append(h.running, r)
	go func() {
		defer close(r.done)
		s := &sender{hook: hook, db: h.db, client: h.client, log: h.log}
		var background sync.WaitGroup
		defer background.Wait()
		if hook.Preset == Alertmanager {
			second := *s // a sender makes one request at a time
			background.Go(func() { second.repeat(ctx, h.repeatEvery) })
		}
		if !hook.Briefing.IsZero() {
			b := &briefingSender{*s, briefed}
			background.Go(func() { b.run(ctx) })
		}
		followLog(ctx, h.db, hook.Name, h.log, s.deliver)
	}()
	return nil
}

// keepOnly stops the running hooks that are not exactly among these.
func (h *Hooks) keepOnly(hooks []Hook) {
	var stopping []running
	h.running = slices.DeleteFunc(h.running, func(r running) bool {
		stale := !slices.ContainsFunc(hooks, func(hook Hook) bool { return reflect.DeepEqual(hook, r.hook) })
		if stale {
			r.cancel()
			stopping = append(stopping, r)
		}
		return stale
	})
	for _, r := range stopping {
		<-r.done
	}
}

// retire retires the sinks of hooks that are no longer among these.
func (h *Hooks) retire(sinks []store.Sink, hooks []Hook) error {
	for _, sink := range sinks {
		if sink.Kind == store.KafkaSink || sink.Retired || slices.ContainsFunc(hooks, func(hook Hook) bool { return hook.Name == sink.Name }) {
			continue
		}
		if !sink.Failing.IsZero() {
			h.log.Warn("a hook was removed with alerts unsent; a hook of the same name would send them", zap.String("sink", sink.Name))
		}
		if err := h.db.Retire(sink.Name); err != nil {
			return err
		}
	}
	return nil
}
