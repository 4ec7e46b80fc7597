package tracker

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

func TestBatchesAndRestartsChangeNoEvent(t *testing.T) {
	for seed := range uint64(3) {
		// The gap outlasts the lineage's memory.
		articles := slices.Concat(newstest.News(seed, start, 16), newstest.News(seed+100, at(300*time.Hour), 6))
		until := at(320 * time.Hour)
		dice, path := rand.New(rand.NewPCG(seed, 1)), storetest.Path(t)
		for rest := articles; len(rest) > 0; {
			db, done := storetest.Open(t, path)
			r := run(t, db, Desk{Settings: settings("news")})
			for n := 1 + dice.IntN(3); n > 0 && len(rest) > 0; n-- {
				size := min(len(rest), 1+dice.IntN(30))
				// Some come again, as from a source that missed its acknowledgement.
				repeats := articles[max(0, len(articles)-len(rest)-3) : len(articles)-len(rest)]
				b := stream.Batch{Articles: slices.Concat(repeats, rest[:size], rest[:1]), Clock: rest[size-1].Published}
				rest = rest[size:]
				if len(rest) == 0 {
					b.Clock = until
				}
				r.deliver(b)
			}
			r.stop()
			done()
		}
		db, _ := storetest.Open(t, path)
		wantSame(t, storetest.Export(t, db, store.Events), replayed(t, articles, ReplayOptions{Until: until}))
	}
}

func TestLateRepeatedAndUndatedArticles(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	r := run(t, db, Desk{Settings: settings("news")})
	r.deliver(stream.Batch{Articles: []stream.Article{article("timeless", time.Time{})}})
	r.deliver(stream.Batch{Articles: []stream.Article{article("a", at(0))}, Clock: at(time.Hour), CatchUp: true})
	r.deliver(stream.Batch{
		Articles: []stream.Article{article("a", at(time.Hour)), article("late", at(0)), article("ancient", at(-99*time.Hour)), article("undated", time.Time{})},
		Rejects:  []stream.Reject{{Origin: "news/0@7", Reason: "not JSON", Record: []byte("{")}},
		Clock:    at(3 * hop),
	})
	events := storetest.Export(t, db, store.Events)
	wantOutline(t, events, "0.5h:1 1h:1 1.5h:3")
	if s := r.Status(); s.Accepted != 4 || s.Duplicates != 1 || s.Late != 1 || s.Rejected != 2 || s.Closes != 3 || !s.End.Equal(at(3*hop)) {
		t.Errorf("the status is %+v", s)
	}
	if got := replayed(t, decode[stream.Article](storetest.Export(t, db, store.Articles)), ReplayOptions{}); got != events {
		t.Errorf("the export replays as %s", outline(got))
	}
	var quiet []bool
	must(0, db.View(func(tx *store.Tx) error {
		for e := range tx.Events(0) {
			quiet = append(quiet, e.CatchUp)
		}
		return nil
	}))
	if !slices.Equal(quiet, []bool{true, true, false}) {
		t.Errorf("the events are marked as catch-up: %v", quiet)
	}
}

func TestRestartClosesWhatTheStoredClockAllows(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	memory, journal, err := db.Resume(settings("news"))
	newDesk(settings("news"), must(memory, err), journal).accept(&window.Item{Article: new(article("a", at(0)))})
	journal.RecordBatch(stream.Batch{Clock: at(time.Hour)})
	must(0, db.Commit(journal))

	run(t, db, Desk{Settings: settings("news")}).deliver(stream.Batch{Articles: []stream.Article{article("b", at(0))}, Clock: at(3 * hop)})
	wantOutline(t, storetest.Export(t, db, store.Events), "0.5h:1 1h:1 1.5h:2")
}

func TestWaitingDeliveriesShareACommit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, _ := storetest.Open(t, storetest.Path(t))
		busy := make(chan struct{})
		r := run(t, db, Desk{Settings: settings("news"), Feeds: 1}, func(w *wallClock) {
			w.now = func() time.Time { <-busy; return time.Now() }
		})
		var sources sync.WaitGroup
		for i := range 50 {
			sources.Go(func() { r.poll("feed", article(fmt.Sprint(i%40), start)) })
		}
		synctest.Wait()
		close(busy)
		sources.Wait()
		if s := r.Status(); s.Accepted != 40 || s.Duplicates != 10 || s.Commits != 3 {
			t.Errorf("the status is %+v, want a commit at the start, one before the first window and one for the rest", s)
		}
		r.stop()
		if err := r.Deliver(t.Context(), stream.Batch{}); !errors.Is(err, context.Canceled) {
			t.Errorf("a stopped tracker answered %v", err)
		}
	})
}

func TestTheStatusOutlastsARestart(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	r := run(t, db, Desk{Settings: settings("news")})
	r.deliver(stream.Batch{Articles: newstest.News(1, start, 6), Clock: at(6 * time.Hour)})
	r.stop()
	was, now := r.Status(), run(t, db, Desk{Settings: settings("news")}).Status()
	if was.Topics == 0 || now.Topics != was.Topics || now.Articles != was.Articles || !now.End.Equal(was.End) {
		t.Errorf("it was %+v, and is %+v", was, now)
	}
}

func TestRetentionChangesNoEvent(t *testing.T) {
	articles, path := newstest.News(4, start, 40), storetest.Path(t)
	var stored string
	for batch := range slices.Chunk(articles, 100) {
		db, done := storetest.Open(t, path)
		r := run(t, db, Desk{Settings: settings("news"), Retention: 6 * time.Hour})
		r.deliver(stream.Batch{Articles: batch, Clock: batch[len(batch)-1].Published})
		r.stop()
		stored = storetest.Export(t, db, store.Events)
		done()
	}
	all := replayed(t, articles, ReplayOptions{Until: articles[len(articles)-1].Published})
	wantSame(t, stored, all[len(all)-len(stored):])
	if windows := strings.Fields(outline(stored)); len(windows) != 13 {
		t.Errorf("the windows left are %v, want those of 6 hours", windows)
	}
}

func TestRetentionWaitsOutALeap(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	oldestAfter := func(clock time.Duration) string {
		r := run(t, db, Desk{Settings: settings("news"), Retention: 12 * time.Hour})
		r.deliver(stream.Batch{Articles: []stream.Article{article(clock.String(), at(clock-1))}, Clock: at(clock)})
		r.deliver(stream.Batch{}) // each is followed by one step of pruning
		r.stop()
		return strings.Fields(outline(storetest.Export(t, db, store.Events)))[0]
	}
	oldestAfter(time.Hour)
	if got := oldestAfter(9000 * time.Hour); got != "1h:1" {
		t.Errorf("just after a leap the oldest window is %s", got)
	}
	if got := oldestAfter(9025 * time.Hour); got != "9005.5h:1" {
		t.Errorf("a day after a leap the oldest window is %s", got)
	}
}

func TestABacklogWaitsInTheStore(t *testing.T) {
	const batches, size = 10, 1000
	path := storetest.Path(t)
	db, done := storetest.Open(t, path)
	r := run(t, db, Desk{Settings: settings("news")})
	var all []stream.Article
	for n := range batches {
		articles := make([]stream.Article, size)
		for i := range articles {
			articles[i] = article(fmt.Sprint(n, "-", i), at(time.Duration(i)*5*time.Minute))
		}
		r.deliver(stream.Batch{Articles: articles, Behind: true})
		all = append(all, articles...)
	}
	r.stop()
	done()

	db, _ = storetest.Open(t, path)
	resumed := must(New(db, zap.NewNop(), Desk{Settings: settings("news")}))
	if held := len(r.waiting) + len(resumed.waiting); held > 0 {
		t.Fatalf("%d articles are held in memory", held)
	}
	until := at(100 * time.Hour)
	must(0, resumed.loadWaiting(t.Context(), until))
	if held := len(resumed.waiting); held < loadSize || held > loadSize+6*batches {
		t.Errorf("%d articles are recalled at once", held)
	}
	run(t, db, Desk{Settings: settings("news")}).deliver(stream.Batch{Clock: until})
	wantOutline(t, storetest.Export(t, db, store.Events), outline(replayed(t, all, ReplayOptions{Until: until})))
}

func TestAFloodOfLateArticlesIsCountedOnce(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	r := run(t, db, Desk{Settings: settings("news")})
	r.deliver(stream.Batch{Articles: []stream.Article{article("a", at(0))}, Clock: at(hop)})
	var flood []stream.Article
	for i := range 2 * loadSize {
		flood = append(flood, article(fmt.Sprint(i), at(-99*time.Hour)))
	}
	r.deliver(stream.Batch{Articles: append(flood, article("b", at(hop))), Clock: at(3 * hop)})
	wantOutline(t, storetest.Export(t, db, store.Events), "0.5h:1 1h:2 1.5h:2")
	if late := r.Status().Late; late != 2*loadSize {
		t.Errorf("%d are late", late)
	}
}

func TestTheEarliestVersionIsKeptUntilAWindowTakesOne(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	r := run(t, db, Desk{Settings: settings("news")})
	r.deliver(stream.Batch{Articles: []stream.Article{article("a", at(3*hop)), article("b", at(2*hop)), article("b", at(hop))}})
	r.deliver(stream.Batch{Articles: []stream.Article{article("a", at(0)), article("a", at(hop))}, Clock: at(4 * hop)})
	r.deliver(stream.Batch{Articles: []stream.Article{article("b", at(0))}})
	wantOutline(t, storetest.Export(t, db, store.Events), "0.5h:1 1h:2 1.5h:2 2h:2")
	stored := decode[stream.Article](storetest.Export(t, db, store.Articles))
	if len(stored) != 2 || !stored[0].Published.Equal(at(0)) || !stored[1].Published.Equal(at(hop)) {
		t.Errorf("%+v is stored", stored)
	}
}

func TestFeedsWaitForKafkaOnlySoLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, _ := storetest.Open(t, storetest.Path(t))
		desk := Desk{Settings: settings("news"), Feeds: 1, Kafka: true}
		r := run(t, db, desk)
		<-r.Polling()
		if waited := time.Since(start); waited != maxKafkaWait {
			t.Errorf("the feeds of a new desk waited %v", waited)
		}
		r.poll("feed", article("a", at(-time.Minute)))
		wantOutline(t, storetest.Export(t, db, store.Events), "0h:1")
		r.stop()

		<-run(t, db, desk).Polling()
		if waited := time.Since(start) - maxKafkaWait; waited != 0 {
			t.Errorf("after a restart they waited %v", waited)
		}
	})
}

func TestADeskWithFeedsFinishesACatchUpThatWasCutShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, _ := storetest.Open(t, storetest.Path(t))
		r := run(t, db, Desk{Settings: settings("news")})
		r.deliver(stream.Batch{Articles: []stream.Article{article("a", at(-4*hop)), article("b", at(-3*hop))}, Clock: at(-3 * hop), CatchUp: true})
		r.stop()
		_, journal, err := db.Resume(settings("news"))
		must(journal, err).RecordBatch(stream.Batch{Clock: at(-hop), CatchUp: true}) // and then it was killed
		must(0, db.Commit(journal))

		r = run(t, db, Desk{Settings: settings("news"), Feeds: 1, Kafka: true})
		r.deliver(stream.Batch{})
		<-r.Polling()
		r.poll("feed", article("c", at(-time.Minute)))
		wantOutline(t, storetest.Export(t, db, store.Events), "-1.5h:1 -1h:2 -0.5h:2 0h:3")
	})
}
