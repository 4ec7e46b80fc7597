package rss

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/trackerd/trackerd/stream"
)

// A desk runs a poller and keeps what it delivers.
type desk struct {
	*Poller
	stop func()
	logs *observer.ObservedLogs

	mu      sync.Mutex
	batches []stream.Batch
}

func startDesk(t *testing.T, client *Client, stored []stream.FeedState, s Settings) *desk {
	core, logs := observer.New(zap.InfoLevel)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	d := &desk{Poller: NewPoller(client, s, stored, zap.New(core)), logs: logs, stop: func() { cancel(); running.Wait() }}
	running.Go(func() {
		_ = d.Run(ctx, func(_ context.Context, b stream.Batch) error {
			d.mu.Lock()
			defer d.mu.Unlock()
			d.batches = append(d.batches, b)
			return nil
		})
	})
	t.Cleanup(d.stop)
	return d
}

// after waits, and returns the batches that came since it was last called.
func (d *desk) after(wait time.Duration) (batches []stream.Batch) {
	time.Sleep(wait)
	synctest.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	batches, d.batches = d.batches, nil
	return batches
}

// growing serves a feed of three items, with an ETag, that the test can add to.
type growing struct{ newest, unchanged atomic.Int32 }

func (g *growing) serve(w http.ResponseWriter, r *http.Request) {
	newest := int(g.newest.Load())
	etag := fmt.Sprintf(`"%d"`, newest)
	if r.Header.Get("If-None-Match") == etag {
		g.unchanged.Add(1)
		w.WriteHeader(http.StatusNotModified)
		return
	}
	w.Header().Set("ETag", etag)
	write(w, strings.ReplaceAll(generated(r.Host, newest, 3), "2026", "1999")) // synctest's year is 2000
}

func backlog(a stream.Article) string { return fmt.Sprint(a.Backlog) }

func TestPollerDeliversNewsWithItsETag(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var feed growing
		client, _ := serve(t, feed.serve)
		s := Settings{URLs: []string{"http://a.example", "http://a.example"}, Interval: time.Second}
		expect := func(batches []stream.Batch, etag string, backlogs ...string) {
			t.Helper()
			if len(batches) != 1 || batches[0].Feeds[0].ETag != etag || !slices.Equal(each(batches[0].Articles, backlog), backlogs) {
				t.Fatalf("want one batch with %s and backlogs %v, got %+v", etag, backlogs, batches)
			}
		}
		d := startDesk(t, client, nil, s)
		expect(d.after(0), `"0"`, "true", "true", "true")
		expect(d.after(90*time.Second), `"0"`) // ninety answers of 304 cost one commit
		if n := feed.unchanged.Load(); n != 90 {
			t.Errorf("%d conditional requests", n)
		}
		feed.newest.Store(1)
		last := d.after(2 * time.Second)
		expect(last, `"1"`, "false")
		if listed := last[0].Feeds[0].Listed; len(listed) != 3 || !slices.Contains(listed, stream.HashID(last[0].Articles[0].ID)) {
			t.Errorf("the feed lists %v", listed)
		}
		if age := time.Since(last[0].Feeds[0].LastNewItem); age > 2*time.Second {
			t.Errorf("the last new item is %v old", age)
		}

		d.stop()
		d = startDesk(t, client, last[0].Feeds, s)
		expect(d.after(0), `"1"`)
		feed.newest.Store(4)
		expect(d.after(2*time.Second), `"4"`, "false", "false", "false")
	})
}

func TestLastModifiedAndRenumberedItems(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const stamp = "Fri, 31 Dec 1999 09:00:00 GMT"
		var polls atomic.Int32
		client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
			n := polls.Add(1)
			if n > 1 && r.Header.Get("If-Modified-Since") != stamp {
				t.Errorf("poll %d sent %v", n, r.Header)
			}
			w.Header().Set("Last-Modified", stamp)
			write(w, rssOf(fmt.Sprintf("<title>A</title><guid>%d</guid>", n)))
		})
		articles := 0
		for _, b := range startDesk(t, client, nil, Settings{URLs: []string{"http://a.example"}}).after(10 * time.Minute) {
			articles += len(b.Articles)
		}
		if articles != 1 || polls.Load() < 10 {
			t.Errorf("%d articles in %d polls", articles, polls.Load())
		}
	})
}

func TestHangingFeedsHoldUpNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var feed growing
		client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/" {
				<-r.Context().Done()
			}
			feed.serve(w, r)
		})
		s := Settings{URLs: []string{"http://a.example/"}}
		for n := range 3 * perHost {
			s.URLs = append(s.URLs, fmt.Sprint("http://a.example/", n))
		}
		if got := startDesk(t, client, nil, s).after(5 * time.Second); len(got) != 1 || len(got[0].Articles) != 3 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAFailingFeedIsNeverGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var feed growing
		var failures atomic.Int32
		mended := time.Now().Add(24 * time.Hour)
		client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if time.Now().Before(mended) {
				failures.Add(1)
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			feed.serve(w, r)
		})
		d := startDesk(t, client, nil, Settings{URLs: []string{"http://ann:secret@a.example/?key=secret"}})
		batches := d.after(time.Until(mended) - time.Second)
		state := batches[len(batches)-1].Feeds[0]
		if n := failures.Load(); n < 48 || n > 101 || state.Failures < 47 || !strings.Contains(state.LastError, "HTTP 502") {
			t.Errorf("%d polls in a day left %+v", n, state)
		}
		batches = d.after(longestBackoff + 2*time.Second)
		i := slices.IndexFunc(batches, func(b stream.Batch) bool { return len(b.Articles) > 0 })
		if i < 0 || !batches[i].Articles[0].Backlog || batches[i].Feeds[0].Failures != 0 {
			t.Errorf("once mended: %+v", batches)
		}
		if shown := fmt.Sprint(d.logs.All(), state); d.logs.Len() != 2 || strings.Contains(shown, "secret") {
			t.Errorf("want one warning, one recovery and no secret: %s", shown)
		}
	})
}

func TestRetryAfterOutlastsARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var polls atomic.Int32
		client, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			polls.Add(1)
			w.Header().Set("Retry-After", "7200")
			w.WriteHeader(http.StatusTooManyRequests)
		})
		s := Settings{URLs: []string{"http://a.example"}}
		d := startDesk(t, client, nil, s)
		stored := d.after(time.Hour)[0].Feeds
		d.stop()
		d = startDesk(t, client, stored, s)
		d.after(time.Hour - time.Second)
		early := polls.Load()
		if d.after(2 * time.Second); early != 1 || polls.Load() != 2 {
			t.Errorf("%d polls before the time, and %d after", early, polls.Load())
		}
	})
}

func TestAFailedCommitStopsThePoller(t *testing.T) {
	client, _ := serve(t, new(growing).serve)
	p := NewPoller(client, Settings{URLs: []string{"http://a.example"}}, nil, zap.NewNop())
	if err := p.Run(t.Context(), func(context.Context, stream.Batch) error { return io.ErrShortWrite }); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
}
