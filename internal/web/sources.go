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
	Feeds   []stream.FeedState // those of the config and the flags, by Key and URL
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

	polled int // its feeds that are not paused
}

// Editable reports whether any of the desk's feeds can be changed here.
func (d deskHealth) Editable() bool {
	return slices.ContainsFunc(d.Feeds, func(f feedHealth) bool { return f.ID != "" })
}

// A feedHealth is the health of one feed.
type feedHealth struct {
	ID          string    `json:"id,omitempty"` // if it was added here, and so can be changed here
	URL         string    `json:"url"`          // only its scheme and host
	Title       string    `json:"title,omitempty"`
	State       string    `json:"state"` // ok, failing, flooding, stale, paused, or waiting for its first poll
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
		if 3*d.Failing > d.polled { // among many feeds, a few are always down
			list = append(list, fmt.Sprintf("Desk %s: %d of %d feeds are failing", d.Name, d.Failing, d.polled))
		}
		if d.Kafka != nil && d.Kafka.Error != "" {
			list = append(list, fmt.Sprintf("Desk %s: Kafka is failing", d.Name))
		}
	}
	hooks, err := s.db.Sinks()
	for _, h := range hooks {
		if h.Troubled() {
			list = append(list, fmt.Sprintf("Hook %s is failing", h.Name))
		}
	}
	return list, err
}

// listedFeeds returns the keys of the feeds that are the config's.
func listedFeeds(running []Running) map[string]bool {
	listed := map[string]bool{}
	for _, r := range running {
		for _, feed := range r.Feeds {
			listed[feed.Key] = true
		}
	}
	return listed
}

// readSources returns the health of the running desks, and of those whose feeds are all paused.
func readSources(tx *store.Tx, running []Running) (s sources) {
	listed, added := listedFeeds(running), map[string][]store.Subscription{}
	for _, feed := range tx.Subscriptions() {
		if !feed.Removed.IsZero() || listed[feed.Key] {
			continue
		}
		desk := strings.ToLower(feed.Desk)
		if !slices.ContainsFunc(running, func(r Running) bool { return strings.ToLower(r.Name) == desk }) {
			running = append(running, Running{Name: feed.Desk})
		}
		added[desk] = append(added[desk], feed)
	}
	for _, r := range running {
		s.Desks = append(s.Desks, readDesk(tx.Desk(r.Name), r, added[strings.ToLower(r.Name)]))
	}
	return s
}

func readDesk(stored *store.Desk, r Running, added []store.Subscription) deskHealth {
	d := deskHealth{Name: r.Name, End: stored.State.End, Articles: stored.Accepted, Rejected: stored.Rejected, Trouble: r.Trouble}
	if r.Kafka != nil {
		d.Kafka = &Kafka{r.Kafka.Lag, r.Kafka.Error, stored.Offsets()}
	}
	states := map[string]stream.FeedState{}
	for _, state := range stored.Feeds() {
		states[state.Key] = state
	}
	health := func(unpolled stream.FeedState) feedHealth {
		if state, ok := states[unpolled.Key]; ok {
			return newFeedHealth(state)
		}
		return newFeedHealth(unpolled)
	}
	for _, feed := range r.Feeds {
		d.Feeds = append(d.Feeds, health(feed))
	}
	d.polled = len(r.Feeds) + len(added)
	for _, feed := range added {
		f := health(feedState(feed))
		f.ID = feed.Key
		if feed.Paused {
			f.State, f.Failures, f.Error = "paused", 0, ""
			d.polled--
		}
		d.Feeds = append(d.Feeds, f)
	}
	for _, f := range d.Feeds {
		if f.Failures > 0 {
			d.Failing++
		}
	}
	slices.SortFunc(d.Feeds, func(a, b feedHealth) int {
		return cmp.Or(a.rank()-b.rank(), cmp.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)), cmp.Compare(a.URL, b.URL))
	})
	return d
}

// rank puts the feeds that need a look first. The others keep their places as they are polled or paused.
func (f feedHealth) rank() int {
	return -slices.Index([]string{"stale", "flooding", "failing"}, f.State)
}

func newFeedHealth(s stream.FeedState) feedHealth {
	f := feedHealth{URL: s.URL, Title: s.Title, State: "ok", LastSuccess: s.LastSuccess, LastNewItem: s.LastNewItem, Failures: s.Failures}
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
