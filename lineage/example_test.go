package lineage_test

import (
	"fmt"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// morning returns some invented articles, ten minutes apart.
func morning() (articles []stream.Article) {
	for i, title := range []string{
		"Library extends its opening hours",
		"Karsa dam bursts, flooding valley villages",
		"Valley villages evacuated as Karsa dam bursts",
		"Chess final ends in a draw",
		"Karsa dam bursts after rain, villages flooded",
		"Rescuers reach valley villages below burst Karsa dam",
	} {
		articles = append(articles, stream.Article{
			ID: fmt.Sprint(i), Title: title, Lang: "en", Source: fmt.Sprintf("outlet%d.example", i),
			Published: time.Date(2026, 3, 10, 8, 10*i, 0, 0, time.UTC),
		})
	}
	return articles
}

func show(e lineage.Event) {
	if e.Type != lineage.WindowClosed {
		fmt.Println(e.Time.Format("15:04"), e.Type, e.Subject, e.Data.Why)
	}
}

func ExampleReplay() {
	for outcome := range lineage.Replay(lineage.Settings{}, morning()) {
		for _, e := range outcome.Events {
			show(e)
		}
	}
	// Output:
	// 08:45 trackerd.topic.emerged nc5egdv4piqn 3 articles from 3 publishers in 35 min
	// 08:55 trackerd.topic.grew nc5egdv4piqn 4 articles from 4 publishers by now
}

// A program that gets its articles one by one closes the windows itself.
func ExampleLineage_Step() {
	settings := lineage.Settings{Desk: lineage.DefaultDesk, Window: window.Defaults()}
	w := window.New(settings.Window, window.Memory{})
	l := lineage.New(settings, lineage.Memory{}, nil)

	var arrived []*window.Item
	var due time.Time // the first window of those
	closeUntil := func(clock time.Time) {
		for end, ok := l.NextEnd(due, clock); ok; end, ok = l.NextEnd(due, clock) {
			for _, e := range l.Step(w.Close(end, arrived)).Events {
				show(e)
			}
			arrived, due = nil, time.Time{}
		}
	}
	for _, a := range morning() {
		closeUntil(a.Available())
		arrived = append(arrived, &window.Item{Article: &a})
		due = settings.Window.FirstWindow(&a)
	}
	closeUntil(due)
	// Output:
	// 08:45 trackerd.topic.emerged nc5egdv4piqn 3 articles from 3 publishers in 35 min
	// 08:55 trackerd.topic.grew nc5egdv4piqn 4 articles from 4 publishers by now
}
