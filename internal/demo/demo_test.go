package demo

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// A desk keeps what the demo delivers, as a database would.
type desk struct {
	batches  []stream.Batch
	articles []stream.Article
	states   []stream.FeedState
}

// run plays the demo for a while. It must be called in a synctest bubble.
func (d *desk) run(t *testing.T, length time.Duration) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), length+time.Second)
	defer cancel()
	err := Run(ctx, d.states, func(_ context.Context, b stream.Batch) error {
		d.batches, d.articles, d.states = append(d.batches, b), append(d.articles, b.Articles...), b.Feeds
		return nil
	})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
}

func TestHistoryThenLive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d desk
		start := time.Now()
		d.run(t, 5*time.Minute)
		clock, live := start.Add(-history), 0
		for _, b := range d.batches {
			if b.CatchUp == b.Clock.After(start) {
				t.Errorf("the batch up to %v has CatchUp %v", b.Clock, b.CatchUp)
			}
			for _, a := range b.Articles {
				if a.Published.Before(clock) || !a.Published.Before(b.Clock) {
					t.Errorf("%s of %v came between %v and %v", a.ID, a.Published, clock, b.Clock)
				}
			}
			clock = b.Clock
			if !b.CatchUp {
				live += len(b.Articles)
			}
		}
		if past := len(d.articles) - live; past < 500 || live < 10 || !clock.Equal(start.Add(5*time.Minute)) {
			t.Errorf("%d past and %d live articles, up to %v", past, live, clock)
		}
	})
}

func TestARestartChangesNothing(t *testing.T) {
	var whole, broken desk
	synctest.Test(t, func(t *testing.T) { whole.run(t, 20*time.Minute) })
	synctest.Test(t, func(t *testing.T) {
		broken.run(t, 2*time.Minute)
		time.Sleep(15*time.Minute - time.Second)
		broken.run(t, 3*time.Minute)
	})
	if !reflect.DeepEqual(whole.articles, broken.articles) {
		t.Errorf("%d articles in one run differ from %d in two", len(whole.articles), len(broken.articles))
	}
}

func TestALongAbsenceOpensAnew(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d desk
		for _, absence := range []time.Duration{0, 30 * time.Hour, 365 * 24 * time.Hour} {
			time.Sleep(absence)
			d.run(t, 3*time.Minute)
			if sixth := d.articles[len(d.articles)-6]; time.Since(sixth.Published) > 3*time.Minute {
				t.Errorf("no story broke after an absence of %v", absence)
			}
		}
		ids := map[string]bool{}
		for i, a := range d.articles {
			if ids[a.ID] || i > 0 && a.Published.Before(d.articles[i-1].Published) {
				t.Fatalf("%s is repeated or out of order", a.ID)
			}
			ids[a.ID] = true
		}
	})
}

func TestEveryDayHasCleanInventedNews(t *testing.T) {
	s, err := loadScript()
	if err != nil {
		t.Fatal(err)
	}
	p := position{origin: time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)}
	for day := range 30 {
		p.clock = p.origin.AddDate(0, 0, day)
		articles := s.between(p, p.clock.AddDate(0, 0, 1))
		if len(articles) < 150 {
			t.Errorf("day %d has %d articles", day, len(articles))
		}
		for _, a := range articles {
			clean := a
			if err := clean.Clean(); err != nil || !reflect.DeepEqual(a, clean) || a.Body == "" ||
				strings.ContainsAny(a.Title+a.Body, "{|}") || !strings.HasSuffix(a.Source, ".example") {
				t.Fatalf("%+v: %v", a, err)
			}
		}
	}
}

func TestTheHistoryHasEveryTurnOfAStory(t *testing.T) {
	s, err := loadScript()
	if err != nil {
		t.Fatal(err)
	}
	origin, settings := time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC), Window()
	settings.Hop = 10 * time.Minute
	var events strings.Builder
	db, _ := storetest.Open(t, storetest.Path(t))
	err = tracker.Replay(t.Context(), newstest.Each(s.between(position{origin: origin, clock: origin.Add(-history)}, origin)), tracker.ReplayOptions{
		Store: db, Events: &events, Settings: func(desk string) lineage.Settings { return lineage.Settings{Desk: desk, Window: settings} },
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{".emerged", ".grew", ".changed", ".split", ".faded", `"thread_name"`, `"counterparts"`} {
		if !strings.Contains(events.String(), want) {
			t.Errorf("no event has %s", want)
		}
	}
	page, err := newsroom.Read(db, newsroom.ReadEntries, newsroom.Query{Limit: 3})
	if err != nil || !slices.ContainsFunc(page.Entries, func(e newsroom.Entry) bool { return len(e.Topics) >= 4 }) {
		t.Errorf("none of the first entries has three developments: %v", err)
	}
}

func TestTheFirstPageIsFullOfStories(t *testing.T) {
	s, err := loadScript()
	if err != nil {
		t.Fatal(err)
	}
	origin := time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)
	var items []*window.Item
	for i, a := range s.between(position{origin: origin, clock: origin.Add(-Window().Length)}, origin) {
		items = append(items, &window.Item{Article: &a, Number: uint64(i + 1)})
	}
	stories := 0
	for _, c := range window.New(Window(), window.Memory{}).Close(origin, items).Clusters {
		if len(c.Items) >= 3 {
			stories++
		}
	}
	if stories < 15 || stories > 30 {
		t.Errorf("%d stories among %d articles", stories, len(items))
	}
}
