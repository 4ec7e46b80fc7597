package lineage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

func TestReplayGivesTheEventsOfTheCommand(t *testing.T) {
	start := time.Date(2026, 3, 10, 0, 0, 0, 0, time.FixedZone("", 3600))
	// These have a gap of days, a repeated id, late articles and one that was only seen.
	untidy := slices.Concat(newstest.News(1, start, 12), newstest.News(2, start.AddDate(0, 0, 9), 12))
	untidy[7].ID = untidy[90].ID
	untidy[20].Seen = start.Add(5 * time.Hour)
	untidy[21].Seen = start.AddDate(0, 0, 5)
	untidy[22].Seen, untidy[22].Published = untidy[22].Published, time.Time{}
	slices.Reverse(untidy)

	plain := lineage.Settings{Desk: lineage.DefaultDesk, Window: window.Defaults()}
	watching, islands := plain, plain
	watching.Watchlist = []lineage.Watch{{Tag: "ONE", Names: []string{newstest.Word(4011)}, Publishers: 2}}
	watching.ArticleEvents = lineage.AllArticles
	islands.Window.Method, islands.Window.Hop = window.Islands, time.Hour
	for name, c := range map[string]struct {
		settings lineage.Settings
		articles []stream.Article
	}{"example": {plain, morning()}, "stories": {plain, untidy}, "watchlist": {watching, untidy}, "islands": {islands, untidy}} {
		var got, want strings.Builder
		for outcome := range lineage.Replay(c.settings, c.articles) {
			for _, e := range outcome.Events {
				entry, err := store.NewEntry(&e, true)
				if err != nil {
					t.Fatal(err)
				}
				fmt.Fprintf(&got, "%s\n", entry.JSON)
			}
		}
		options := tracker.ReplayOptions{Settings: func(string) lineage.Settings { return c.settings }, Events: &want}
		if err := tracker.Replay(t.Context(), newstest.Each(c.articles), options); err != nil {
			t.Fatal(err)
		}
		if got.String() != want.String() || !strings.Contains(got.String(), string(lineage.Emerged)) {
			t.Errorf("%s: Replay gives %d bytes of events, and the command %d; they must be equal, with an alert", name, got.Len(), want.Len())
		}
	}
}

func TestMisusePanicsWithItsCause(t *testing.T) {
	settings := lineage.Settings{Window: window.Defaults()}
	first := time.Date(2026, 3, 10, 9, 0, 0, 0, time.UTC)
	second := first.Add(time.Hour)
	for _, c := range []struct {
		want   string
		misuse func(*window.Window, *lineage.Lineage, window.Slice)
	}{
		{"not after the last end", func(w *window.Window, _ *lineage.Lineage, _ window.Slice) { w.Close(first, nil) }},
		{"belongs in a later window", func(w *window.Window, _ *lineage.Lineage, _ window.Slice) {
			w.Close(second, []*window.Item{{Article: &stream.Article{Title: "Too soon", Published: second}}})
		}},
		{"used after the next Close", func(w *window.Window, _ *lineage.Lineage, s window.Slice) {
			w.Close(second, nil)
			s.Novelty(s.Arrived[0])
		}},
		{"has closed again", func(w *window.Window, l *lineage.Lineage, s window.Slice) {
			w.Close(second, nil)
			l.Step(s)
		}},
		{"does not end after", func(_ *window.Window, l *lineage.Lineage, s window.Slice) {
			l.Step(s)
			l.Step(s)
		}},
		{"has missed a Slice", func(w *window.Window, l *lineage.Lineage, _ window.Slice) { l.Step(w.Close(second, nil)) }},
	} {
		t.Run(c.want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, c.want) {
					t.Errorf("got %s", got)
				}
			}()
			w := window.New(settings.Window, window.Memory{})
			slice := w.Close(first, []*window.Item{{Article: &morning()[0]}})
			c.misuse(w, lineage.New(settings, lineage.Memory{}, nil), slice)
		})
	}
}
