package web

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/trackerd/trackerd/store"
)

type outbox struct {
	Hooks     []store.Sink    `json:"hooks"`
	Refused   []store.Refusal `json:"refused"`
	Dismissed []store.Refusal `json:"dismissed"`
}

func (s *Server) hooks(*http.Request) (o outbox, err error) {
	o.Hooks, err = s.settings.Sinks()
	if err != nil {
		return o, err
	}
	o.Refused, err = s.db.Refusals()
	if err != nil {
		return o, err
	}
	err = s.db.View(func(tx *store.Tx) error {
		o.Dismissed = tx.Dismissed()
		return nil
	})
	return o, err
}

type settled struct {
	Count int `json:"count"`
}

// A settler acts on a hook's refusal at a position, or on all of them for 0.
type settler func(hook string, position uint64) (int, error)

// settle acts on the refused deliveries that a request chooses.
// The hook must be named, so that a request that lost its parameters loses nothing.
func settle(do settler) func(*http.Request) (settled, error) {
	return func(r *http.Request) (result settled, err error) {
		p := newParams(r, time.UTC)
		hook, position := p.text("hook"), param(p, "position", parsePosition)
		if p.err != nil || hook == "" {
			return result, cmp.Or[error](p.err, problem{http.StatusBadRequest, "name the hook, as in ?hook=slack"})
		}
		result.Count, err = do(hook, position)
		return result, err
	}
}

// settleForm acts on the refusal of one row. The sentence takes its headline and
// its hook, and undo is the path that takes the action back, if any does.
func (s *Server) settleForm(do settler, sentence, undo string) handler {
	return s.action(func(r *http.Request) (done receipt, err error) {
		p := newParams(r, time.UTC)
		hook, position := p.text("hook"), param(p, "position", parsePosition)
		if p.err != nil {
			return done, p.err
		}
		o, err := s.hooks(r)
		if err != nil {
			return done, err
		}
		gone := problem{http.StatusNotFound, "that delivery has been dealt with already"}
		all := slices.Concat(o.Refused, o.Dismissed)
		i := slices.IndexFunc(all, func(r store.Refusal) bool { return r.Sink == hook && r.Position == position })
		if i < 0 {
			return done, gone
		}
		if n, err := do(hook, position); err != nil || n == 0 {
			return done, cmp.Or[error](err, gone)
		}
		done.Text = fmt.Sprintf(sentence, all[i].Headline(), hook)
		if undo != "" {
			done.Undo = &form{undo, url.Values{"hook": {hook}, "position": {strconv.FormatUint(position, 10)}}}
		}
		return done, nil
	})
}
