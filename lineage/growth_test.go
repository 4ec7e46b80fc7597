package lineage

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/window"
)

// picked returns what a filter takes of some events, as "emerged 8".
func picked(f Filter, events []Event) string {
	var got []string
	for _, e := range events {
		if as, ok := f.Match(e); ok && slices.Contains(f.Candidates(), e.Type) {
			got = append(got, fmt.Sprint(as.Word(), " ", e.Data.Publishers))
		}
	}
	return strings.Join(got, ", ")
}

func TestAFilterPicksEachStoryOnceAsItGrows(t *testing.T) {
	d := newDesk(t, func(d *desk) { d.publishers = 200 }) // so that none reports twice
	dam, burst := d.story("dam flood valley"), d.story("dam flood valley burst")
	d.report(dam, 4)
	d.report(burst, 4)
	log := d.expect(hour, "emerged dam, emerged dam")
	for range 6 {
		d.report(burst, 1)
		d.pass(hour)
	}
	dam.items, burst.items = append(dam.items, burst.items...), nil
	d.expect(hour, "merged dam")
	log = append(log, d.growth...)
	for publishers, want := range map[int]string{4: "emerged 4, emerged 4", 8: "emerged 8", 10: "emerged 10", 12: "emerged 14", 20: ""} {
		if got := picked(Filter{Types: []Type{Emerged}, Publishers: publishers}, log); got != want {
			t.Errorf("at %d publishers it picks %q, want %q", publishers, got, want)
		}
	}
	if got := picked(Filter{Types: []Type{Surged}, Publishers: 8}, log); got != "" {
		t.Errorf("a filter of surges picks %q", got)
	}
}

// A watchedDesk runs real windows, since tags come from the articles' texts.
type watchedDesk struct {
	window  *window.Window
	lineage *Lineage
	writer  *newstest.Writer
	end     time.Time
	number  uint64
	events  []Event
}

func newWatchedDesk(publishers int) *watchedDesk {
	s := Settings{Window: window.Defaults(), Watchlist: []Watch{{Tag: "ORL", Names: []string{"Orlen"}, Publishers: publishers}}}
	s.Window.Hop = hour
	d := &watchedDesk{window: window.New(s.Window, window.Memory{}), lineage: New(s, Memory{}, nil), writer: newstest.NewWriter(1), end: start}
	d.hour(500, "")
	return d
}

// hour closes a window with so many new articles that have the words.
func (d *watchedDesk) hour(articles int, words string) {
	items := make([]*window.Item, articles)
	for i := range items {
		d.number++
		items[i] = &window.Item{Article: new(d.writer.Article(d.end, strings.Fields(words)...)), Number: d.number}
	}
	d.end = d.end.Add(hour)
	d.events = append(d.events, d.lineage.Step(d.window.Close(d.end, items)).Events...)
}

func TestAStoryThatGainsATagIsPickedOnce(t *testing.T) {
	const story = "dam flood valley rescue roof collapse crack dawn"
	d := newWatchedDesk(0)
	d.hour(4, story)
	for range 4 {
		d.hour(1, story+" Orlen")
	}
	if got := picked(Filter{Types: Alerts(), Tags: []string{"orl"}}, d.events); got != "emerged 8" {
		t.Errorf("it picks %q", got)
	}
}

func TestALowerThresholdOnlyAddsAnEarlierAlert(t *testing.T) {
	const story = "Orlen summit quota barrel postponed cartel"
	for wait, want := range map[int]string{0: "emerged 2", 4: "emerged 2, surged 4"} {
		plain, watched := newWatchedDesk(0), newWatchedDesk(2)
		for _, d := range []*watchedDesk{plain, watched} {
			d.hour(2, story)
			for range wait {
				d.hour(0, "")
			}
			d.hour(2, story)
		}
		alerts := Filter{Types: Alerts()}
		if got := picked(alerts, watched.events); got != want || picked(alerts, plain.events) != "emerged 4" {
			t.Errorf("after %d quiet hours the alerts are %q, and without the threshold %q", wait, got, picked(alerts, plain.events))
		}
	}
}

func TestAWatchedPreviewDoesNotStandInForTheStoryThatAbsorbsIt(t *testing.T) {
	preview := &Topic{Status: Announced, BelowQuorum: true, Reach: &Reach{Since: Emerged, Publishers: 2}}
	var story Topic
	story.inherit(preview)
	if story.Reach != nil {
		t.Errorf("it counts as announced, with %+v", story.Reach)
	}
}
