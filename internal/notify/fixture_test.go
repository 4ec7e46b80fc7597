package notify

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"
	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/window"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openStore(t testing.TB) *store.Store {
	db, _ := storetest.Open(t, storetest.Path(t))
	return db
}

// commit logs events in order. Those of one desk in a row are one window's.
func commit(t testing.TB, db *store.Store, catchUp bool, events ...lineage.Event) {
	t.Helper()
	desk := events[0].Desk
	if i := slices.IndexFunc(events, func(e lineage.Event) bool { return e.Desk != desk }); i >= 0 {
		commit(t, db, catchUp, events[:i]...)
		commit(t, db, catchUp, events[i:]...)
		return
	}
	memory, journal, err := db.Resume(lineage.Settings{Desk: desk, Window: window.Defaults()})
	if err != nil {
		t.Fatal(err)
	}
	state := memory.State
	state.End = events[len(events)-1].Time
	closed := store.Closed{Slice: window.Slice{End: state.End}}
	for _, e := range events {
		state.Sequence++
		e.Sequence = strconv.FormatUint(state.Sequence, 10)
		closed.Events = append(closed.Events, must(store.NewEntry(&e, catchUp)))
		if e.Subject == "muted" { // an edit needs a stored topic
			state.Topics = 1
			closed.Outcome.Topics = append(closed.Outcome.Topics, &lineage.Topic{Identity: lineage.Identity{Number: state.Topics, ID: e.Subject}})
		}
	}
	closed.Outcome.State = state
	journal.Close(closed)
	if err := db.Commit(journal); err != nil {
		t.Fatal(err)
	}
}

// story returns an emerged event whose id and topic are both the given name.
func story(id string) lineage.Event {
	at := time.Date(2026, 3, 10, 9, 30, 0, 0, time.UTC)
	cite := func(source, title string) lineage.Citation {
		return lineage.Citation{ID: source, Published: at, Title: title, URL: "https://" + source + "/" + id, Source: source}
	}
	headline := "Dam bursts above " + id
	return lineage.Event{
		SpecVersion: "1.0", ID: id, Source: "/trackerd/news", Type: lineage.Emerged, Time: at, Subject: id, Desk: "news",
		Data: lineage.Data{Report: &lineage.Report{
			Label: id + ", dam", Headline: headline, Articles: 5, Publishers: 4, Why: "4 publishers in 20 minutes",
			Earliest: cite("herald.example", "Flood warning for "+id),
			Sample:   []lineage.Citation{cite("post.example", headline), cite("wire.example", id+" is evacuated")},
		}},
	}
}

func stories(n int) (events []lineage.Event) {
	for i := range n {
		events = append(events, story(fmt.Sprintf("Town%03d", i)))
	}
	return events
}

func checked(h Hook) Hook { return must(Add(nil, h))[0] }

// A call is a request that a receiver got.
type call struct {
	at     time.Time
	url    *url.URL
	header http.Header
	body   []byte
	status int
}

// A receiver is the network under a fake clock. It answers 200 unless told otherwise.
type receiver struct {
	mu     sync.Mutex
	answer func(w http.ResponseWriter, c call)
	calls  []call
}

func (r *receiver) RoundTrip(req *http.Request) (*http.Response, error) {
	c := call{at: time.Now(), url: req.URL, header: req.Header, body: must(io.ReadAll(req.Body))}
	if c.url.Host == "hangs" {
		<-req.Context().Done()
		return nil, req.Context().Err()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	w := httptest.NewRecorder()
	if r.answer != nil {
		r.answer(w, c)
	}
	c.status = w.Code
	r.calls = append(r.calls, c)
	return w.Result(), nil
}

func (r *receiver) answerWith(answer func(w http.ResponseWriter, c call)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

func status(code int) func(http.ResponseWriter, call) {
	return func(w http.ResponseWriter, _ call) { w.WriteHeader(code) }
}

// A fixture is hooks that run between a real store and a receiver.
type fixture struct {
	*testing.T
	receiver
	db    *store.Store
	hooks *Hooks
}

func withFixture(t *testing.T, test func(r *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		r := &fixture{T: t, db: openStore(t)}
		r.hooks = NewHooks(r.db, zap.NewNop())
		r.hooks.client.Transport = &r.receiver
		defer r.hooks.Close()
		test(r)
	})
}

func (r *fixture) set(hooks ...Hook) {
	var added []Hook
	for _, h := range hooks {
		added = must(Add(added, h))
	}
	if err := r.hooks.Set(added); err != nil {
		r.Fatal(err)
	}
}

// raise logs events, and lets the hooks do what they can at once.
func (r *fixture) raise(events ...lineage.Event) {
	commit(r, r.db, false, events...)
	synctest.Wait()
}

// after lets time pass, and returns the calls so far.
func (r *fixture) after(d time.Duration) []call {
	time.Sleep(d)
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.calls)
}

// expect checks the ids of the events that plain webhooks have had accepted.
func (r *fixture) expect(want ...string) {
	r.Helper()
	var got []string
	for _, c := range r.after(0) {
		var e lineage.Event
		if c.status == http.StatusOK && json.Unmarshal(c.body, &e) == nil {
			got = append(got, e.ID)
		}
	}
	if !slices.Equal(got, want) {
		r.Fatalf("delivered %q, want %q", got, want)
	}
}

func (r *fixture) sink() store.Sink { return must(r.db.Sinks())[0] }
