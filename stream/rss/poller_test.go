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

func every(interval time.Duration, addresses ...string) Settings {
	s := Settings{Interval: interval, Window: 24 * time.Hour}
	for _, address := range addresses {
		s.Subscriptions = append(s.Subscriptions, Subscription{URL: address})
	}
	return s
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

// articlesAfter is after for the articles alone.
func (d *desk) articlesAfter(wait time.Duration) (articles []stream.Article) {
	for _, b := range d.after(wait) {
		articles = append(articles, b.Articles...)
	}
	return articles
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
		s := every(time.Second, "http://a.example", "http://a.example")
		expect := func(batches []stream.Batch, etag string, backlogs ...string) {
			t.Helper()
			if len(batches) != 1 || batches[0].Feeds[0].ETag != etag || !slices.Equal(each(batches[0].Articles, backlog), backlogs) {
				t.Fatalf("want one batch with %s and backlogs %v, got %+v", etag, backlogs, batches)
			}
		}
		d := startDesk(t, client, nil, s)
		expect(d.after(0), `"0"`, "true", "true", "true")
		expect(d.after(90*time.Second), `"0"`) // ninety polls with no news cost one commit
		if n := feed.unchanged.Load(); n != 90-90/maxTrustedPolls {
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
		articles := len(startDesk(t, client, nil, every(time.Minute, "http://a.example")).articlesAfter(10 * time.Minute))
		if articles != 1 || polls.Load() < 10 {
			t.Errorf("%d articles in %d polls", articles, polls.Load())
		}
	})
}

func TestAServerThatAlwaysSaysNotModifiedIsRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var newest atomic.Int32
		client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "", time.Unix(1e8, 0), strings.NewReader(generated("a", int(newest.Load()), 3)))
		})
		d := startDesk(t, client, nil, every(time.Minute, "http://a.example"))
		d.after(time.Second)
		for _, wait := range []time.Duration{(maxTrustedPolls + 1) * time.Minute, 2 * time.Minute} { // once caught, it is not trusted
			newest.Add(1)
			if got := each(d.articlesAfter(wait), backlog); !slices.Equal(got, []string{"false"}) {
				t.Errorf("within %v came articles with the backlogs %v", wait, got)
			}
		}
	})
}

func TestCachingIsRespectedWithinACap(t *testing.T) {
	for _, c := range []struct {
		control, ttl   string
		interval, want time.Duration
	}{
		{"max-age=10", "", time.Minute, time.Minute},
		{"max-age=120", "", time.Minute, 2 * time.Minute},
		{"", "3", time.Minute, 3 * time.Minute},
		{"max-age=86400", "", 2 * time.Minute, maxCache},
		{"", "600", time.Second, maxCachedPolls * time.Second},
		{"max-age=600", "", time.Hour, time.Hour},
	} {
		synctest.Test(t, func(t *testing.T) {
			polls := make(chan time.Time)
			client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
				select {
				case polls <- time.Now():
				case <-r.Context().Done():
				}
				w.Header().Set("Cache-Control", c.control)
				http.ServeContent(w, r, "", time.Unix(1e8, 0), strings.NewReader(strings.Replace(formats["RSS"], "<item>", "<ttl>"+c.ttl+"</ttl><item>", 1)))
			})
			startDesk(t, client, nil, every(c.interval, "http://a.example"))
			<-polls
			if second, third := <-polls, <-polls; third.Sub(second) != c.want {
				t.Errorf("%+v: polled after %v", c, third.Sub(second))
			}
		})
	}
}

func TestAnAdvertisedFeedIsPolledWithoutItsPage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var feed growing
		var pages atomic.Int32
		client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/rss" {
				feed.serve(w, r)
				return
			}
			pages.Add(1)
			w.Header().Set("ETag", `"0"`) // the same as the feed's
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(advertising("/rss")))
		})
		s := every(time.Minute, "http://a.example")
		d := startDesk(t, client, nil, s)
		first := d.after(10 * time.Minute)[0]
		if len(first.Articles) != 3 || pages.Load() != 1 || feed.unchanged.Load() != 10 {
			t.Errorf("%d articles, %d pages and %d answers of 304", len(first.Articles), pages.Load(), feed.unchanged.Load())
		}
		d.stop()
		feed.newest.Store(1)
		if got := startDesk(t, client, first.Feeds, s).articlesAfter(time.Second); len(got) != 1 {
			t.Errorf("after a restart, got %+v", got)
		}
	})
}

func TestAnErrorPageDoesNotReplaceAFeed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var polls atomic.Int32
		client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/sport" && polls.Add(1) > 1 {
				write(w, advertising("/all"))
				return
			}
			write(w, generated(r.URL.Path, 0, 3))
		})
		batches := startDesk(t, client, nil, every(time.Minute, "http://a.example/sport")).after(90 * time.Second)
		if last := batches[len(batches)-1]; len(last.Articles) > 0 || !strings.Contains(last.Feeds[0].LastError, "HTML page") {
			t.Errorf("got %+v", last)
		}
	})
}

func TestTwoFeedsOfOneSiteMayShareAGUID(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) { write(w, rssOf(listing(r.URL.Path, "", "17", -1))) })
		got := startDesk(t, client, nil, every(time.Minute, "http://a.example/sport", "http://a.example/markets")).articlesAfter(time.Second)
		if len(got) != 2 || got[0].ID == got[1].ID {
			t.Errorf("got %+v", got)
		}
	})
}

func TestFeedsAreNamedByTitleAndHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery != "gone" {
				write(w, formats["RSS"])
			}
		})
		s := Settings{Interval: time.Minute, Subscriptions: []Subscription{
			{URL: "http://a.example/k7?1", Title: "Our name"}, {URL: "http://a.example/k7?2"}, {URL: "http://a.example/k7?gone"},
			{URL: "http://b.example/k7", Title: "b.example/k7"},
		}}
		var stored []stream.FeedState
		for key := range s.States() {
			stored = append(stored, stream.FeedState{Key: key, URL: "http://a.example/k7"}) // as in format 1
		}
		d := startDesk(t, client, stored, s)
		states := d.after(time.Second)[0].Feeds
		var names []string
		for _, state := range states {
			names = append(names, state.Name())
		}
		slices.Sort(names)
		if !slices.Equal(names, []string{"Courier (a.example)", "Courier (b.example)", "Feed 3 (a.example)", "Our name (a.example)"}) {
			t.Errorf("got %q", names)
		}
		if shown := fmt.Sprint(states, d.logs.All()); strings.Contains(shown, "k7") {
			t.Errorf("a key is in %s", shown)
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
		s := every(time.Minute, "http://a.example/")
		for n := range 3 * maxHostRequests {
			s.Subscriptions = append(s.Subscriptions, Subscription{URL: fmt.Sprint("http://a.example/", n)})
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
		d := startDesk(t, client, nil, every(time.Minute, "http://ann:secret@a.example/secret?key=secret"))
		batches := d.after(time.Until(mended) - time.Second)
		state := batches[len(batches)-1].Feeds[0]
		if n := failures.Load(); n < 48 || n > 101 || state.Failures < 47 || !strings.Contains(state.LastError, "HTTP 502") {
			t.Errorf("%d polls in a day left %+v", n, state)
		}
		batches = d.after(maxBackoff + 2*time.Second)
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
		s := every(time.Minute, "http://a.example")
		d := startDesk(t, client, nil, s)
		stored := d.after(time.Hour)[0].Feeds
		d.stop()
		d = startDesk(t, client, stored, s)
		d.after(time.Hour - time.Second)
		early := polls.Load()
		d.after(2 * time.Second)
		if early != 1 || polls.Load() != 2 {
			t.Errorf("%d polls before the time, and %d after", early, polls.Load())
		}
	})
}

func TestAFailedCommitStopsThePoller(t *testing.T) {
	client, _ := serve(t, new(growing).serve)
	p := NewPoller(client, every(time.Minute, "http://a.example"), nil, zap.NewNop())
	if err := p.Run(t.Context(), func(context.Context, stream.Batch) error { return io.ErrShortWrite }); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
}
