package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

// staleAfter is how long a feed that answers may bring nothing new before it
// looks abandoned.
const staleAfter = 14 * 24 * time.Hour

// A Running desk is what the daemon knows of one and the database does not.
type Running struct {
	Name    string
	Trouble string
	Feeds   []stream.FeedState // those configured, by Key and URL
	Kafka   *Kafka             // nil if it reads none
}

// sources is the health of every desk's sources.
type sources struct {
	Desks []deskHealth `json:"desks"`
}

// A deskHealth is the health of one desk.
type deskHealth struct {
	Name     string       `json:"name"`
	End      time.Time    `json:"end,omitzero"` // of its last window
	Articles uint64       `json:"articles"`
	Rejected uint64       `json:"rejected"`
	Trouble  string       `json:"trouble,omitempty"`
	Failing  int          `json:"failing"` // of its feeds
	Feeds    []feedHealth `json:"feeds"`   // failing ones first
	Kafka    *Kafka       `json:"kafka,omitempty"`
}

// A feedHealth is the health of one feed.
type feedHealth struct {
	URL         string    `json:"url"` // only its scheme and host
	Title       string    `json:"title,omitempty"`
	State       string    `json:"state"` // ok, failing, flooding, stale, or waiting for its first poll
	LastSuccess time.Time `json:"last_success,omitzero"`
	LastNewItem time.Time `json:"last_new_item,omitzero"`
	Failures    int       `json:"failures"` // in a row
	Error       string    `json:"error,omitempty"`
}

// Kafka is the health of a desk's Kafka input.
type Kafka struct {
	Lag     int64           `json:"lag"` // records yet to be read
	Error   string          `json:"error,omitempty"`
	Offsets []stream.Offset `json:"offsets"`
}

func (s *Server) sources(*http.Request) (health sources, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		health = readSources(tx, s.settings.Desks())
		return nil
	})
	return health, err
}

type outbox struct {
	Hooks   []store.Sink    `json:"hooks"`
	Refused []store.Refusal `json:"refused"`
}

func (s *Server) hooks(*http.Request) (o outbox, err error) {
	if o.Hooks, err = s.db.Sinks(); err == nil {
		o.Refused, err = s.db.Refusals()
	}
	return o, err
}

// outages lists what would make a quiet front page, or a quiet hook, misleading.
func (s *Server) outages(r *http.Request) (list []string, err error) {
	health, err := s.sources(r)
	if err != nil {
		return nil, err
	}
	for _, d := range health.Desks {
		if d.Trouble != "" {
			list = append(list, fmt.Sprintf("Desk %s: %s", d.Name, d.Trouble))
		}
		if 3*d.Failing > len(d.Feeds) { // among many feeds, a few are always down
			list = append(list, fmt.Sprintf("Desk %s: %d of %d feeds are failing", d.Name, d.Failing, len(d.Feeds)))
		}
		if d.Kafka != nil && d.Kafka.Error != "" {
			list = append(list, fmt.Sprintf("Desk %s: Kafka is failing", d.Name))
		}
	}
	hooks, err := s.db.Sinks()
	for _, h := range hooks {
		if !h.Retired && (!h.Failing.IsZero() || h.Refused > 0) {
			list = append(list, fmt.Sprintf("Hook %s is failing", h.Name))
		}
	}
	return list, err
}

// readSources returns the health of the running desks.
func readSources(tx *store.Tx, running []Running) (s sources) {
	for _, r := range running {
		stored := tx.Desk(r.Name)
		d := deskHealth{Name: r.Name, End: stored.State.End, Articles: stored.Accepted, Rejected: stored.Rejected, Trouble: r.Trouble}
		if r.Kafka != nil {
			d.Kafka = &Kafka{r.Kafka.Lag, r.Kafka.Error, stored.Offsets()}
		}
		states := map[string]stream.FeedState{}
		for _, state := range slices.Concat(r.Feeds, stored.Feeds()) { // a stored state wins
			states[state.Key] = state
		}
		for _, configured := range r.Feeds {
			f := newFeedHealth(states[configured.Key])
			if f.Failures > 0 {
				d.Failing++
			}
			d.Feeds = append(d.Feeds, f)
		}
		slices.SortFunc(d.Feeds, func(a, b feedHealth) int {
			return cmp.Or(cmp.Compare(a.State, b.State), cmp.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)), cmp.Compare(a.URL, b.URL))
		})
		s.Desks = append(s.Desks, d)
	}
	return s
}

func newFeedHealth(s stream.FeedState) feedHealth {
	f := feedHealth{s.URL, s.Title, "ok", s.LastSuccess, s.LastNewItem, s.Failures, ""}
	switch {
	case s.Failures > 0:
		f.State, f.Error = "failing", s.LastError
	case s.LastSuccess.IsZero():
		f.State = "waiting"
	case s.Flooding():
		f.State, f.Error = "flooding", fmt.Sprintf("it is over its limit of items; %d have been dropped", s.Dropped)
	case !s.LastNewItem.IsZero() && s.LastSuccess.Sub(s.LastNewItem) > staleAfter:
		f.State = "stale"
	}
	return f
}
