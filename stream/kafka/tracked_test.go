package kafka

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
	"golang.org/x/sync/errgroup"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// A tracked desk delivers to a real tracker and database.
type tracked struct {
	*desk
	db       *store.Store
	settings lineage.Settings
	feeds    int // which never answer
}

func withTracked(t *testing.T, hop time.Duration, test func(*testing.T, *tracked)) {
	t.Helper()
	withDesk(t, 3, func(t *testing.T, d *desk) {
		k := &tracked{desk: d, settings: lineage.Settings{Desk: "news", Window: window.Defaults()}}
		k.db, _ = storetest.Open(t, storetest.Path(t))
		k.settings.Window.Hop = hop
		test(t, k)

		var exported []stream.Article
		k.view(func(d *store.Desk) {
			for _, a := range d.Articles(0) {
				exported = append(exported, *a)
			}
			exported[0].Windows = d.Runs()
		})
		if k.replay(exported, time.Time{}) != storetest.Export(t, k.db, store.Events) {
			t.Error("a replay of the export gives other events")
		}
	})
}

func (k *tracked) check(err error) {
	k.t.Helper()
	if err != nil {
		k.t.Fatal(err)
	}
}

func (k *tracked) view(read func(*store.Desk)) {
	k.check(k.db.View(func(tx *store.Tx) error { read(tx.Desk("news")); return nil }))
}

// run starts the desk from its database, calls the steps a while apart, and stops it.
func (k *tracked) run(steps ...func()) {
	k.t.Helper()
	k.connect(k.settings.Window.Hop)
	t, err := tracker.New(k.db, k.log, tracker.Desk{Settings: k.settings, Feeds: k.feeds, Kafka: true})
	k.check(err)
	k.view(func(d *store.Desk) { k.offsets, k.clock = d.Offsets(), d.Clock })
	k.during(steps, func(ctx context.Context) error {
		var parts errgroup.Group
		parts.Go(func() error { return t.Run(ctx) })
		parts.Go(func() error { return k.source.Run(ctx, k.offsets, k.clock, t.Deliver) })
		return parts.Wait()
	})
}

// produce writes a third of the articles to each partition.
func (k *tracked) produce(articles []stream.Article) {
	logs := make([][]string, 3)
	for i, a := range articles {
		value, err := json.Marshal(a)
		k.check(err)
		logs[3*i/len(articles)] = append(logs[3*i/len(articles)], string(value))
	}
	k.load(logs...)
}

func (k *tracked) replay(articles []stream.Article, until time.Time) string {
	var events strings.Builder
	k.check(tracker.Replay(k.t.Context(), newstest.Each(articles), tracker.ReplayOptions{
		Settings: func(string) lineage.Settings { return k.settings }, Events: &events, Until: until,
	}))
	return events.String()
}

// wantReplay checks that the log begins with a replay's events.
func (k *tracked) wantReplay(articles []stream.Article, until time.Time) {
	k.t.Helper()
	got, want := storetest.Export(k.t, k.db, store.Events), k.replay(articles, until)
	if !strings.Contains(want, string(lineage.Emerged)) || !strings.HasPrefix(got, want) {
		k.t.Errorf("the log has %d events and %d alerts, which do not begin as a replay's %d and %d", strings.Count(got, "\n"),
			strings.Count(got, string(lineage.Emerged)), strings.Count(want, "\n"), strings.Count(want, string(lineage.Emerged)))
	}
}

// alerts returns the stories that have emerged, as a catch-up or else for hooks.
func (k *tracked) alerts(catchUp bool) (alerts []store.Entry) {
	k.check(k.db.View(func(tx *store.Tx) error {
		alerts = slices.DeleteFunc(slices.Collect(tx.Events(0)), func(e store.Entry) bool { return e.Type != lineage.Emerged || e.CatchUp != catchUp })
		return nil
	}))
	return alerts
}

func (k *tracked) stored(id string) (a *stream.Article) {
	k.view(func(d *store.Desk) { a = d.Item(d.Lookup(id)).Article })
	return a
}

func byPublisher(articles []stream.Article) []stream.Article {
	return slices.SortedStableFunc(slices.Values(articles), func(a, b stream.Article) int { return cmp.Compare(a.Source, b.Source) })
}

func TestABacklogInAnyOrderGivesAReplaysEvents(t *testing.T) {
	for _, from := range []time.Time{monday, today.Add(-2 * day)} {
		for feeds := range 2 {
			t.Run(fmt.Sprint(from.Format(time.DateOnly), " with feeds ", feeds), func(t *testing.T) {
				withTracked(t, time.Hour, func(t *testing.T, k *tracked) {
					articles := newstest.News(1, from, 48)
					for _, a := range articles[:50] {
						a.Title, a.Published = "Corrected", a.Published.Add(5*time.Hour)
						articles = append(articles, a)
					}
					rand.New(rand.NewPCG(1, 1)).Shuffle(len(articles), func(i, j int) { articles[i], articles[j] = articles[j], articles[i] })
					k.feeds = feeds
					k.produce(articles)
					k.run()
					k.wantReplay(articles, from.Add(47*time.Hour))
					if paged := k.alerts(false); len(paged) > 0 && paged[0].Time.Before(today) {
						t.Errorf("a story of %v would page", paged[0].Time)
					}
				})
			})
		}
	}
}

func TestHistoryLoadedWhileRunningGivesAReplaysEvents(t *testing.T) {
	withTracked(t, time.Hour, func(_ *testing.T, k *tracked) {
		articles := newstest.News(2, today.Add(-2*day), 48)
		k.run(func() {
			for some := range slices.Chunk(byPublisher(articles), 100) {
				k.produce(some)
				time.Sleep(time.Second)
			}
		})
		k.wantReplay(articles, today)
	})
}

func TestABacklogIsWholeBeforeAWindowCloses(t *testing.T) {
	for feeds := range 2 {
		withTracked(t, time.Hour, func(t *testing.T, k *tracked) {
			articles := newstest.News(3, monday, 30)
			k.feeds = feeds
			k.produce(byPublisher(articles))
			outage := k.Fault(fetchFault(2))
			k.run()
			if events := storetest.Export(t, k.db, store.Events); events != "" {
				t.Fatal("windows closed without a partition")
			}
			outage.Remove()
			k.run()
			k.wantReplay(articles, monday.Add(29*time.Hour))
		})
	}
}

func TestALateWireIsNeverBackdated(t *testing.T) {
	for _, downtime := range []time.Duration{0, 30 * time.Minute} {
		withTracked(t, 10*time.Second, func(t *testing.T, k *tracked) {
			const late = 10 * time.Minute
			author := newstest.NewWriter(1)
			k.produce(author.Noise(today.Add(-late), 100))
			var story []stream.Article
			send := func() {
				story = author.Story(time.Now().Add(-late))
				k.produce(story)
			}
			known := today.Add(stepGap + downtime)
			if downtime == 0 {
				k.run(send)
			} else {
				k.run()
				send()
				time.Sleep(downtime)
				k.run()
			}
			if alerts := k.alerts(false); len(alerts) != 1 || alerts[0].Time.Before(known) {
				t.Errorf("the story could be known at %v, and has %d alerts: %v", known, len(alerts), timesOf(alerts))
			}
			if seen := k.stored(story[0].ID).Seen; seen.Before(known) || seen.Sub(known) > time.Second {
				t.Errorf("it came at %v, and was seen at %v", known, seen)
			}
		})
	}
}

func timesOf(events []store.Entry) (all []time.Time) {
	for _, e := range events {
		all = append(all, e.Time)
	}
	return all
}

func TestAfterLongDowntimeOnlyFreshNewsPages(t *testing.T) {
	for feeds := range 2 {
		withTracked(t, time.Hour, func(t *testing.T, k *tracked) {
			author := newstest.NewWriter(1)
			k.feeds = feeds
			k.produce(author.Noise(today, 100))
			k.run()
			var sent []time.Time
			var stories [][]stream.Article
			for _, wait := range []time.Duration{2 * day, 20 * time.Hour} {
				time.Sleep(wait)
				sent, stories = append(sent, time.Now()), append(stories, author.Story(time.Now().Add(-10*time.Minute)))
				k.produce(slices.Concat(author.Noise(time.Now(), 100), stories[len(stories)-1]))
			}
			time.Sleep(time.Hour - time.Minute)
			restart := time.Now()
			k.run(func() {}, func() {}, func() {})

			if alerts := k.alerts(false); len(alerts) != 1 || alerts[0].Time.Before(restart) {
				t.Errorf("with %d feeds, after a restart at %v, hooks get the alerts of %v", feeds, restart, timesOf(alerts))
			}
			stale := k.stored(stories[0][0].ID)
			if feeds > 0 && !stale.Backlog {
				t.Errorf("a stale article is stored as %+v", stale)
			}
			if missed := k.alerts(true); feeds == 0 && (len(missed) != 1 || missed[0].Time.Sub(sent[0]) > time.Hour || stale.Seen.Sub(sent[0]).Abs() > time.Second) {
				t.Errorf("a story sent at %v was seen at %v, and the catch-up has alerts at %v", sent[0], stale.Seen, timesOf(missed))
			}
		})
	}
}

func TestArticlesThatAreTooLateGetAWarning(t *testing.T) {
	withTracked(t, time.Second, func(t *testing.T, k *tracked) {
		core, logs := observer.New(zap.WarnLevel)
		k.log = zap.New(core)
		k.put("news", 0, "a")
		k.run(func() { k.Write("news", 0, article("late", today.Add(-20*time.Hour))) },
			func() { k.Write("news", 0, article("ancient", monday)) },
			func() { k.Write("news", 0, article("another", monday)) })
		if all := fmt.Sprint(logs.All()); logs.Len() != 1 || !strings.Contains(all, "too late") || !strings.Contains(all, "ancient") {
			t.Errorf("the log is %s", all)
		}
	})
}
