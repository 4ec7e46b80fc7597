package tracker

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// start is where the clock of a synctest bubble begins.
var start = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

const hop = 30 * time.Minute

func settings(desk string) lineage.Settings {
	s := window.Defaults()
	s.Length, s.Hop = 6*time.Hour, hop
	return lineage.Settings{Desk: desk, Window: s}
}

func at(d time.Duration) time.Time { return start.Add(d) }

func article(id string, published time.Time) stream.Article {
	return stream.Article{ID: id, Title: "Report " + id, Published: published}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tryReplay(ctx context.Context, articles []stream.Article, o ReplayOptions) (string, error) {
	var out strings.Builder
	o.Events = &out
	if o.Settings == nil {
		o.Settings = settings
	}
	err := Replay(ctx, newstest.Each(articles), o)
	return out.String(), err
}

func replayed(t *testing.T, articles []stream.Article, o ReplayOptions) string {
	t.Helper()
	events, err := tryReplay(t.Context(), articles, o)
	if err != nil {
		t.Fatal(err)
	}
	return events
}

func decode[T any](lines string) (values []T) {
	for line := range strings.Lines(lines) {
		var value T
		must(0, json.Unmarshal([]byte(line), &value))
		values = append(values, value)
	}
	return values
}

// outline lists the closed windows, each as its time from start and its count of articles.
func outline(events string) string {
	var windows []string
	for _, e := range decode[lineage.Event](events) {
		if e.Type == lineage.WindowClosed {
			windows = append(windows, fmt.Sprintf("%vh:%d", e.Time.Sub(start).Hours(), e.Data.Window.Articles))
		}
	}
	return strings.Join(windows, " ")
}

func wantOutline(t *testing.T, events, want string) {
	t.Helper()
	if got := outline(events); got != want {
		t.Errorf("the windows are\n%s, want\n%s", got, want)
	}
}

// wantSame compares lines of output, which must tell of some story.
func wantSame(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(want, `"terms":["`) {
		t.Fatal("the news gave no topic to compare")
	}
	a, b := append(strings.Split(got, "\n"), "(end)"), append(strings.Split(want, "\n"), "(end)")
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			t.Fatalf("line %d is\n%s, want\n%s", i+1, a[i], b[i])
		}
	}
}

type running struct {
	*Tracker
	t    *testing.T
	stop func()
}

func run(t *testing.T, db *store.Store, d Desk, adjust ...func(*wallClock)) running {
	tracker := must(New(db, zap.NewNop(), d))
	for _, f := range adjust {
		f(tracker.wall)
	}
	ctx, cancel := context.WithCancel(context.Background())
	result := make(chan error)
	go func() { result <- tracker.Run(ctx) }()
	stop := sync.OnceFunc(func() {
		cancel()
		if err := <-result; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return running{tracker, t, stop}
}

func (r running) deliver(b stream.Batch) {
	r.t.Helper()
	if err := r.Deliver(r.t.Context(), b); err != nil {
		r.t.Error(err)
	}
}

// poll delivers articles as a feed does.
func (r running) poll(feed string, articles ...stream.Article) {
	r.t.Helper()
	r.deliver(stream.Batch{Articles: articles, Feeds: []stream.FeedState{{Key: feed}}})
}
