package web

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/store"
)

const (
	// revisionHeader carries the revision of the copy that a polling page shows.
	revisionHeader = "Trackerd-Revision"

	// redrawEvery bounds the age of what changes with no window and no request,
	// such as the health of feeds.
	redrawEvery = 10 * time.Second

	// grace is how long past its time a window may be before the news is called old.
	grace = 5 * time.Minute
)

// A freshness is where the daemon stood when a page was drawn.
type freshness struct {
	Revision string // differs whenever a page may
	State    string // live, old, or waiting for the first window
	Age      time.Duration
}

type freshnessKey struct{}

// live gives a page its freshness, and tells a poll that nothing has changed
// without drawing the page again.
func (s *Server) live(page handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if r.Method != http.MethodGet {
			return page(w, r)
		}
		p, err := s.readFreshness()
		if err != nil {
			return err
		}
		if r.Header.Get(revisionHeader) == p.Revision {
			w.WriteHeader(http.StatusNoContent)
			return nil
		}
		return page(w, r.WithContext(context.WithValue(r.Context(), freshnessKey{}, p)))
	}
}

// counted notes each request that may have changed something, so that every
// open page is drawn again.
func (s *Server) counted(h handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			defer s.changes.Add(1)
		}
		return h(w, r)
	}
}

func (s *Server) readFreshness() (freshness, error) {
	changes, now := s.changes.Load(), time.Now()
	var p freshness
	err := s.db.View(func(tx *store.Tx) error {
		extent := newsroom.ReadExtent(tx, newsroom.Query{})
		p.Revision = fmt.Sprintf("%d.%d.%d", tx.LastPosition(), changes, now.Truncate(redrawEvery).Unix())
		p.Age = now.Sub(extent.Last)
		switch {
		case extent.Last.IsZero():
			p.State = "waiting"
		case p.Age > extent.Hop()+grace:
			p.State = "old"
		default:
			p.State = "live"
		}
		return nil
	})
	return p, err
}
