package web

import (
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"go.uber.org/zap/zaptest"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

var start = time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)

func hour(n int) string { return stamp(start.Add(time.Duration(n) * time.Hour)) }

const (
	hostile = `=1+1 <script>window.hacked=1</script><img src=x onerror="window.hacked=1"></title></svg>]]>&amp;"'`
	token   = "correct-horse-battery"
)

// A site is a server on loopback, with a real database.
type site struct {
	t      testing.TB
	db     *store.Store
	server *Server
	url    string
	stop   func()

	news           *storetest.Script
	strike, launch *storetest.Story
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func serve(t testing.TB, db *store.Store, settings Settings) *site {
	ok := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok") })
	settings.Metrics, settings.Health, settings.Log = ok, ok, zaptest.NewLogger(t)
	settings.Sinks = db.Sinks
	if settings.Desks == nil {
		settings.Desks = func() []Running {
			return []Running{{Name: "news", Feeds: []stream.FeedState{{Key: "good"}, {Key: "bad"}, {Key: "old"}, {Key: "new", URL: "https://new.example/rss"}}}, {
				Name: "world", Trouble: "commits are failing", Kafka: &Kafka{Lag: 7, Error: "no broker answers"},
			}}
		}
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	s := &site{t: t, db: db, server: New(db, settings), url: "http://" + listener.Addr().String()}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- s.server.Serve(ctx, listener) }()
	s.stop = sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(s.stop)
	return s
}

func emptySite(t *testing.T, settings Settings) *site {
	db, _ := storetest.Open(t, storetest.Path(t))
	return serve(t, db, settings)
}

// newSite serves eight hours of news:
//
//	1  a strike (6 publishers) and a flood (4) emerge; a ferry story (2) begins
//	2  the strike turns into talks, with two wire copies
//	3  the strike absorbs the ferry story; the flood fades
//	   the threads of the ferry story, and in hour 7 of the flood, turn out to be the strike's
//	7  a hostile story (3) and a Russian one on the world desk (2) emerge
//	8  a launch (4) breaks out of the strike, which surges with one more report
func newSite(t *testing.T, settings Settings) *site {
	s := emptySite(t, settings)
	s.news = storetest.NewScript(t, s.db, "news", start)
	s.strike = s.news.Story("strike", "dock", "strike", "walkout").Report("Dockers strike over pay", 6).Raise(lineage.Emerged)
	s.strike.Tags = []string{"PORT"}
	flood := s.news.Story("flood", "river", "flood").Report("River floods the old town", 4).Raise(lineage.Emerged)
	ferry := s.news.Story("ferry", "ferry", "halt").Report("Ferries halt in the harbour", 2)
	ports, boats := s.news.Thread("ports", "docks, strike", s.strike), s.news.Thread("boats", "ferries", ferry)
	rivers := s.news.Thread("rivers", "river, flood", flood)
	s.news.Close(1)
	s.strike.Shift("dock", "strike", "talks").Report("Dock talks resume", 1, func(it *window.Item) { it.Body = "A mediator has arrived." })
	s.strike.Report("Dock talks resume", 2, func(it *window.Item) { it.CopyOf = 13 })
	s.news.Close(1)
	ferry.Join(s.strike)
	s.news.MergeThreads(boats, ports)
	flood.Gone = true
	s.news.Close(4)
	attack := s.news.Story("attack", hostile, "-2+3;@SUM(A1)").Report(hostile, 3, func(it *window.Item) {
		it.URL, it.Source, it.Body = "javascript:window.hacked=1", hostile, hostile
	})
	attack.Tags = []string{hostile}
	attack.Raise(lineage.Emerged)
	s.news.MergeThreads(rivers, ports)
	s.news.Close(1)
	s.launch = s.news.Story("launch", "rocket", "launch").Report("Rocket launch is delayed", 4).Raise(lineage.Emerged)
	s.launch.BreakOutOf(s.strike).Thread = ports.Number
	s.strike.Report("Ports stand idle", 1).Raise(lineage.Surged)
	s.news.Journal.RecordBatch(stream.Batch{Feeds: []stream.FeedState{
		{Key: "good", URL: "https://good.example/rss", Title: "Good Gazette", LastSuccess: start, LastNewItem: start},
		{Key: "bad", URL: "https://bad.example/rss", Title: hostile, Failures: 3, LastError: hostile},
		{Key: "old", URL: "https://old.example/rss", LastSuccess: start, LastNewItem: start.AddDate(0, -1, 0)},
		{Key: "removed", URL: "https://removed.example/rss"},
	}})
	s.news.Close(1)

	world := storetest.NewScript(t, s.db, "world", start.Add(6*time.Hour))
	vote := world.Story("vote", "выборы", "мэр")
	vote.Lang = "ru"
	vote.Report("Выборы мэра перенесены", 2)
	world.Close(2)

	must(0, s.db.Join(store.Sink{Name: "pager", Kind: "webhook", Target: "pager.example"}, false))
	must(0, s.db.Refuse(store.Refusal{Sink: "pager", Position: 1, At: start, Reason: "400 " + hostile, Event: lineage.Event{
		Subject: "attack", Data: lineage.Data{Report: &lineage.Report{Headline: hostile}},
	}}))
	return s
}

// A reply is a response that has been read whole.
type reply struct {
	status int
	header http.Header
	body   string
}

// do makes a request, given as "METHOD /path", with headers as names and values
// in turn. It follows no redirect.
func (s *site) do(request, body string, headers ...string) reply {
	method, path, _ := strings.Cut(request, " ")
	r := must(http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body)))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
		if headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	return reply{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
}

// want is do for a request that must have some status.
func (s *site) want(status int, request, body string, headers ...string) reply {
	s.t.Helper()
	r := s.do(request, body, headers...)
	if r.status != status {
		s.t.Errorf("%s %q: got %d, want %d: %.300s", request, headers, r.status, status, r.body)
	}
	return r
}

func (s *site) text(path string) string {
	s.t.Helper()
	return s.want(http.StatusOK, "GET "+path, "").body
}

func get[T any](s *site, path string) (value T) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.text(path)), &value); err != nil {
		s.t.Fatalf("%s: %v", path, err)
	}
	return value
}

// list joins one field of each item with spaces.
func list[T any](items []T, field func(T) string) string {
	var words []string
	for _, item := range items {
		words = append(words, field(item))
	}
	return strings.Join(words, " ")
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %.200q", part, text)
		}
	}
}

// silenced reports whether a hook would keep silent about a topic now.
func (s *site) silenced(id string) (silent bool) {
	must(0, s.db.View(func(tx *store.Tx) error {
		silent = !newsroom.Wanted(tx, lineage.Event{Subject: id, Time: tx.Desk("news").State.End}, nil)
		return nil
	}))
	return silent
}
