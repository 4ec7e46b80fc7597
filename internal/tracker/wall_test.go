package tracker

import (
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

func sleep(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestWallClockDatesArticles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, _ := storetest.Open(t, storetest.Path(t))
		sleep(time.Minute)
		r := run(t, db, Desk{Settings: settings("news"), Feeds: 1})
		r.poll("feed", article("held", at(-time.Hour)))
		sleep(time.Minute)
		foreign := article("foreign", at(0))
		foreign.Seen, foreign.FirstWindow, foreign.Desk = at(90*time.Hour), at(99*time.Hour), "other"
		r.deliver(stream.Batch{Articles: []stream.Article{foreign}, CatchUp: true, Clock: at(99 * time.Hour)})
		r.poll("feed", article("undated", time.Time{}), article("embargoed", at(40*time.Minute)))
		sleep(time.Hour)

		wantOutline(t, storetest.Export(t, db, store.Events), "0h:1 0.5h:3 1h:4")
		stored := decode[stream.Article](storetest.Export(t, db, store.Articles))
		if a := stored[1]; !a.Seen.Equal(at(2*time.Minute)) || !a.FirstWindow.Equal(at(hop)) || !a.Backlog || a.Desk != "news" {
			t.Errorf("a record of a catch-up is stored as %+v", a)
		}
		if a := stored[2]; !a.Published.Equal(at(2*time.Minute)) || a.Backlog {
			t.Errorf("an undated article is stored as %+v", a)
		}
	})
}

func TestNewsDatedByItsDayIsAsOldAsItsArrival(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, _ := storetest.Open(t, storetest.Path(t))
		sleep(23 * time.Hour)
		r := run(t, db, Desk{Settings: settings("news"), Feeds: 1})
		news := article("news", start)
		news.DayOnly = true
		r.poll("feed", news)
		wantOutline(t, storetest.Export(t, db, store.Events), "23h:0")
		sleep(hop)
		wantOutline(t, storetest.Export(t, db, store.Events), "23h:0 23.5h:1")
	})
}

func TestDowntimeEndsWithAPollAndOneWindow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, _ := storetest.Open(t, storetest.Path(t))
		desk := Desk{Settings: settings("news"), Feeds: 2}
		r := run(t, db, desk)
		r.poll("quick")
		sleep(time.Minute) // the other feed never answers
		r.stop()

		sleep(10 * time.Hour)
		r = run(t, db, desk)
		r.poll("quick", article("a", at(9*time.Hour)))
		sleep(5 * time.Second)
		wantOutline(t, storetest.Export(t, db, store.Events), "0h:0")
		r.poll("slow", article("b", at(9*time.Hour)))
		wantOutline(t, storetest.Export(t, db, store.Events), "0h:0 10h:2")
	})
}

func TestRetentionKeepsWhatAFeedStillLists(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, _ := storetest.Open(t, storetest.Path(t))
		r := run(t, db, Desk{Settings: settings("news"), Feeds: 1, Retention: 6 * time.Hour})
		undated := article("undated", time.Time{})
		r.poll("feed", undated, article("dropped", time.Time{}))
		listing := stream.Batch{Articles: []stream.Article{undated}, Feeds: []stream.FeedState{{Key: "feed", Listed: []stream.IDHash{stream.HashID(undated.ID)}}}}
		r.deliver(listing)
		sleep(15 * time.Hour)
		r.deliver(listing) // as after a restart
		if left := decode[stream.Article](storetest.Export(t, db, store.Articles)); len(left) != 1 || !left[0].Published.Equal(start) {
			t.Errorf("%+v is stored, want the listed article as it first came", left)
		}
		r.poll("feed")
		sleep(2 * time.Hour)
		if left := storetest.Export(t, db, store.Articles); left != "" {
			t.Errorf("%s is left, though no feed lists it", left)
		}
	})
}

func TestClockJumps(t *testing.T) {
	const year = 365 * 24 * time.Hour
	jumpy := func(name string, test func(t *testing.T, r running, set func(time.Duration)), want string) {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				db, _ := storetest.Open(t, storetest.Path(t))
				var offset atomic.Int64
				r := run(t, db, Desk{Settings: settings("news"), Feeds: 1}, func(w *wallClock) {
					w.now = func() time.Time { return time.Now().Add(time.Duration(offset.Load())) }
				})
				r.poll("feed", article("a", at(-time.Minute)))
				test(t, r, func(d time.Duration) { offset.Store(int64(d)); sleep(2 * maxSleep) })
				events := storetest.Export(t, db, store.Events)
				wantOutline(t, events, want)
				if got := replayed(t, decode[stream.Article](storetest.Export(t, db, store.Articles)), ReplayOptions{}); got != events {
					t.Errorf("the export replays as %s", outline(got))
				}
				if problem := r.Status().Problem; problem != nil {
					t.Errorf("the desk is still held up: %v", problem)
				}
			})
		})
	}
	wantProblem := func(t *testing.T, r running, want string) {
		t.Helper()
		if problem := r.Status().Problem; problem == nil || !strings.Contains(problem.Error(), want) {
			t.Errorf("the problem is %v, want %q", problem, want)
		}
	}
	jumpy("back", func(t *testing.T, r running, set func(time.Duration)) {
		set(-time.Hour)
		wantProblem(t, r, "the clock is behind")
		r.poll("feed", article("b", at(0)))
		sleep(3 * hop)
	}, "0h:1 0.5h:2")
	jumpy("ahead and back", func(t *testing.T, r running, set func(time.Duration)) {
		set(year)
		r.poll("feed", article("b", at(0)), article("undated", time.Time{}))
		wantProblem(t, r, "the clock has leapt")
		set(0)
		sleep(hop)
	}, "0h:1 0.5h:3")
	jumpy("ahead, as the news confirms", func(_ *testing.T, r running, set func(time.Duration)) {
		set(year)
		r.poll("feed", article("b", at(year-time.Hour)))
	}, "0h:1 8760h:1")
	jumpy("ahead, with no news", func(_ *testing.T, _ running, set func(time.Duration)) {
		set(year)
		sleep(maxLeapWait)
	}, "0h:1 8760h:0")
	jumpy("a suspend", func(_ *testing.T, _ running, set func(time.Duration)) { set(3 * time.Hour) }, "0h:1 3h:1")
}

func TestReplayOfAnExportGivesTheLiveEvents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, _ := storetest.Open(t, storetest.Path(t))
		var desks sync.WaitGroup
		for seed, name := range []string{"world", "markets"} {
			desks.Go(func() {
				news, dice := newstest.News(uint64(seed), at(-3*time.Hour), 36), rand.New(rand.NewPCG(uint64(seed), 3))
				for i := range 3 * 20 {
					news[i].Backlog = true
				}
				for time.Now().Before(at(30 * time.Hour)) {
					r := run(t, db, Desk{Settings: settings(name), Feeds: 1})
					for range dice.IntN(25) {
						// The feed lists some of its recent articles, in no order.
						var listed []stream.Article
						for _, i := range dice.Perm(len(news)) {
							if age := time.Since(news[i].Published); age >= 0 && age < 8*time.Hour && dice.IntN(3) > 0 {
								listed = append(listed, news[i])
							}
						}
						r.poll("feed", listed...)
						time.Sleep(time.Duration(dice.Int64N(int64(hop))))
					}
					r.stop()
					time.Sleep(time.Duration(dice.Int64N(int64(3 * time.Hour))))
				}
			})
		}
		desks.Wait()
		exported := decode[stream.Article](storetest.Export(t, db, store.Articles))
		if len(exported[0].Windows) < 3 {
			t.Fatalf("there was too little downtime: %v", exported[0].Windows)
		}
		wantSame(t, replayed(t, exported, ReplayOptions{}), storetest.Export(t, db, store.Events))
	})
}
