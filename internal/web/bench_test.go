package web

import (
	"flag"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

var database = flag.String("db", "", "benchmark this database, and not a generated month")

// fill takes articles through the real tracker.
func fill(t testing.TB, db *store.Store, articles []stream.Article) {
	settings := window.Defaults()
	settings.Hop = time.Hour
	must(0, tracker.Replay(t.Context(), newstest.Each(articles), tracker.ReplayOptions{
		Store: db, Events: io.Discard, Settings: func(desk string) lineage.Settings { return lineage.Settings{Desk: desk, Window: settings} },
	}))
}

// BenchmarkLatency times whole requests over loopback. Each draws a past window
// at random, one of its five biggest topics, and that topic's first term.
func BenchmarkLatency(b *testing.B) {
	var db *store.Store
	if *database == "" {
		db, _ = storetest.Open(b, storetest.Path(b))
		fill(b, db, newstest.News(1, start, 30*24))
	} else {
		db = must(store.Open(*database, store.Read))
		b.Cleanup(func() { db.Close() })
	}
	s := serve(b, db, Settings{})
	whole, dice := get[newsroom.Front](s, "/api/v1/topics"), rand.New(rand.NewPCG(1, 0))
	var draws []*strings.Replacer
	for len(draws) < 200 {
		at := stamp(whole.First.Add(time.Duration(dice.Int64N(int64(whole.Last.Sub(whole.First))))))
		if topics := get[newsroom.Front](s, "/api/v1/topics?limit=5&at="+at).Topics; len(topics) > 0 {
			t := topics[dice.IntN(len(topics))]
			draws = append(draws, strings.NewReplacer("AT", at, "ID", t.ID, "THREAD", t.Thread, "SOURCE", url.QueryEscape(t.Source), "WORD", url.QueryEscape(t.Terms[0])))
		}
	}
	for _, c := range []struct{ name, path string }{
		{"page/front", "/?at=AT"},
		{"page/search", "/?at=AT&q=WORD"},
		{"page/search-for-nothing", "/?q=xylograph"},
		{"page/topic", "/topics/ID?at=AT"},
		{"page/thread", "/threads/THREAD?at=AT"},
		{"page/briefing", "/briefing?at=AT"},
		{"page/by-publisher", "/?at=AT&publisher=SOURCE"},
		{"page/merge-or-move", "/topics/ID/correct?at=AT"},
		{"page/rule-preview", "/edits?kind=mute&words=WORD"},
		{"page/alerts", "/alerts?at=AT"},
		{"page/rubrics", "/rubrics"},
		{"page/rubrics-first-visit", "/rubrics?at=AT"},
		{"page/feeds", "/feeds"},
		{"api/topics", "/api/v1/topics?at=AT"},
		{"api/topics.csv", "/api/v1/topics.csv?at=AT"},
		{"api/topic", "/api/v1/topics/ID"},
		{"api/threads", "/api/v1/threads?at=AT"},
		{"api/thread", "/api/v1/threads/THREAD"},
		{"api/flow", "/api/v1/flow?at=AT"},
		{"api/articles", "/api/v1/articles?q=WORD"},
		{"api/events", "/api/v1/events?at=AT"},
		{"api/rubrics", "/api/v1/rubrics"},
		{"api/atom", atomPath},
	} {
		b.Run(c.name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				path, began := draws[len(times)%len(draws)].Replace(c.path), time.Now()
				s.want(http.StatusOK, "GET "+path, "")
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
		})
	}
}
