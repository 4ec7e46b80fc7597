package lineage

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// A filingDesk takes articles through a real window, an hour at a time.
type filingDesk struct {
	settings Settings
	window   *window.Window
	lineage  *Lineage
	slice    window.Slice
	number   uint64
}

func newFilingDesk(events ArticleEvents, watches ...Watch) *filingDesk {
	s := Settings{Desk: "news", Window: window.Defaults(), ArticleEvents: events, Watchlist: watches}
	s.Window.Length, s.Window.Hop = 6*hour, hour
	return &filingDesk{settings: s, window: window.New(s.Window, window.Memory{}), lineage: New(s, Memory{}, nil), slice: window.Slice{End: start}}
}

// hour closes the next window, with those of the articles that are due or have no date.
func (d *filingDesk) hour(articles ...stream.Article) Outcome {
	var items []*window.Item
	for _, a := range articles {
		if a.Published.IsZero() {
			a.ID, a.Lang, a.Source = fmt.Sprint(d.number+1), "en", fmt.Sprint("outlet", d.number)
			a.Published = d.slice.End.Add(time.Duration(len(items)) * time.Second)
		}
		if a.Published.Truncate(hour).Equal(d.slice.End) {
			d.number++
			items = append(items, &window.Item{Article: &a, Number: d.number})
		}
	}
	d.slice = d.window.Close(d.slice.End.Add(hour), items)
	return d.lineage.Step(d.slice)
}

func filedOf(o Outcome) []Event {
	return slices.DeleteFunc(slices.Clone(o.Events), func(e Event) bool { return e.Type != Filed })
}

func TestEventsKeepEveryArticlesTopicKnown(t *testing.T) {
	for seed := range uint64(4) {
		news := newstest.News(seed, start, 20)
		d, plain := newFilingDesk(AllArticles), newFilingDesk(NoArticles)
		first, told, ids := map[string]*Filing{}, map[string]string{}, map[string]bool{}
		for range 28 {
			o := d.hour(news...)
			for _, e := range filedOf(o) {
				id := e.Data.Article.ID
				if was := first[id]; e.Data.Refiled != (was != nil) || was != nil && (told[id] == e.Subject || was.Novelty != e.Data.Novelty) {
					t.Fatalf("after %+v in %q comes %+v", was, told[id], e.Data.Filing)
				}
				if ids[e.ID] || e.Subject != e.Data.Topic || e.Data.Headline != e.Data.Article.Title || (e.Subject == "") != (e.Data.Thread == "") {
					t.Fatalf("%+v has %+v and %+v", e, e.Data.Filing, e.Data.Report)
				}
				first[id], told[id], ids[e.ID] = e.Data.Filing, e.Subject, true
			}
			homes := map[string]string{}
			for _, topic := range d.lineage.Topics() {
				for _, it := range topic.Items {
					homes[it.ID] = topic.ID
				}
			}
			for _, it := range d.slice.Items {
				if topic, filed := told[it.ID]; !filed || topic != homes[it.ID] {
					t.Fatalf("by %v, %s is in %q, and its events say %q", d.slice.End, it.ID, homes[it.ID], topic)
				}
			}
			sameID := func(a, b Event) bool { return a.ID == b.ID }
			if others := slices.DeleteFunc(o.Events, func(e Event) bool { return e.Type == Filed }); !slices.EqualFunc(others, plain.hour(news...).Events, sameID) {
				t.Fatalf("by %v, articles' events have changed the others", d.slice.End)
			}
		}
		if len(d.lineage.filed)+len(d.lineage.ratings) > 0 {
			t.Errorf("an empty window has %d articles and %d ratings", len(d.lineage.filed), len(d.lineage.ratings))
		}
	}
}

func TestNoveltyRunsFromACopyToSomethingNew(t *testing.T) {
	report := stream.Article{Title: "Tarnwick dam collapses and floods the Orlen valley", Body: "Rescuers lifted villagers from roofs at dawn."}
	rewrite := stream.Article{Title: "Orlen valley floods as Tarnwick dam collapses", Body: "Villagers were lifted from their roofs by rescuers."}
	reaction := stream.Article{Title: "Engineers had warned of cracks in Tarnwick dam", Body: "An inspection found seepage before the valley flooded."}
	other := stream.Article{Title: "Striker signs for champions in record transfer", Body: "The club confirmed a five year contract."}
	d := newFilingDesk(AllArticles)
	d.hour(newstest.NewWriter(1).Noise(start, 200)...)
	var novelty []float64
	for _, e := range filedOf(d.hour(report, report, rewrite, reaction, other)) {
		if !e.Data.Refiled {
			novelty = append(novelty, e.Data.Novelty)
		}
	}
	if len(novelty) != 5 || novelty[0] != 1 || novelty[1] != 0 || novelty[2] > 0.25 || novelty[3] < 0.5 || novelty[3] > 0.8 || novelty[4] != 1 {
		t.Errorf("a report, its copy, a rewrite, a reaction and other news have %v", novelty)
	}
}

var (
	tesla    = Watch{Tag: "TSLA", Names: []string{"Tesla"}}
	inTitle  = stream.Article{Title: "Tesla recalls its pickup", Body: "The brakes may fail."}
	passing  = stream.Article{Title: "Car crashes into village pub", Body: "Nobody was hurt when the wall of the Red Lion fell, police said of the Tesla."}
	nameless = stream.Article{Title: "Ferries halt in the storm"}
)

func TestWatchedArticlesAreThoseThatNameATag(t *testing.T) {
	var got []string
	for _, e := range filedOf(newFilingDesk(WatchedArticles, tesla).hour(inTitle, nameless, passing)) {
		got = append(got, fmt.Sprint(e.Data.Article.ID, e.Data.Tags, e.Data.Relevance))
	}
	if want := []string{"1[TSLA] map[TSLA:0.9]", "3[] map[TSLA:0.34]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATopicCarriesATagOnlyIfItIsAboutIt(t *testing.T) {
	const body = "Nobody was hurt when the wall of the Red Lion pub in Tarnwick fell on Monday night, said the landlord"
	for name, c := range map[string]struct {
		titles, bodies int // of its three articles, those that name it there
		want           string
	}{"once in passing": {0, 1, ""}, "always in passing": {0, 3, ""}, "in one title": {1, 0, ""}, "in two titles": {2, 0, "TSLA"}} {
		d := newFilingDesk(NoArticles, tesla)
		d.hour(newstest.NewWriter(1).Noise(start, 200)...)
		articles := []stream.Article{{Title: "car crashes into pub"}, {Title: "pub is hit by car"}, {Title: "landlord tells of crash"}}
		for i := range articles {
			articles[i].Body = fmt.Sprint(newstest.Word(uint64(1e6+i)), ": ", body)
			if i < c.titles {
				articles[i].Title = "Tesla " + articles[i].Title
			}
			if i < c.bodies {
				articles[i].Body += " of the Tesla"
			}
		}
		d.hour(articles...)
		topic := d.lineage.liveTopicOf(d.number)
		if topic == nil || len(topic.Items) != 3 || strings.Join(topic.Tags, " ") != c.want {
			t.Errorf("%s: the topic is %+v, want the tags %q", name, topic, c.want)
		}
	}
}

func TestANewWatchlistRatesTheWindowAgain(t *testing.T) {
	d := newFilingDesk(AllArticles, tesla)
	o := d.hour(inTitle, nameless, stream.Article{Title: "Nothing of note"})
	d.settings.Watchlist = []Watch{{Tag: "BOAT", Names: []string{"ferry"}}}
	d.lineage = New(d.settings, Memory{State: o.State, Ratings: maps.Clone(d.lineage.ratings)}, d.slice.Items)
	var got []string
	for _, r := range d.hour().Ratings {
		got = append(got, fmt.Sprint(r.ID, r.Had, r.Relevance.Tags(), r.Novelty))
	}
	if want := []string{"1[TSLA] [] 1", "2[] [BOAT] 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnArticleThatNamesEverythingKeepsItsEventSmall(t *testing.T) {
	var watches []Watch
	var names []string
	for i := range uint64(5000) {
		watches, names = append(watches, Watch{Tag: fmt.Sprint("TICKER", i), Names: []string{newstest.Word(i)}}), append(names, newstest.Word(i))
	}
	e := filedOf(newFilingDesk(WatchedArticles, watches...).hour(stream.Article{Title: names[4000], Body: strings.Join(names, " ")}))[0]
	if text, err := json.Marshal(e); err != nil || len(text) > 4096 || !slices.Contains(e.Data.Tags, "TICKER4000") {
		t.Errorf("%v: %.5000s", err, text)
	}
}

func TestFiltersOfArticles(t *testing.T) {
	filed := func(novelty float64, relevance Relevance, edit func(*Filing)) Event {
		f := &Filing{Novelty: novelty, Relevance: relevance}
		if edit != nil {
			edit(f)
		}
		return Event{Type: Filed, Data: Data{Filing: f, Report: &Report{Tags: relevance.Tags()}}}
	}
	events := map[string]Event{
		"first":   filed(0.9, Relevance{"NVDA": 0.9}, nil),
		"later":   filed(0.3, Relevance{"NVDA": 0.6}, nil),
		"passing": filed(0.9, Relevance{"NVDA": 0.2, "AMD": 0.9}, nil),
		"other":   filed(0.9, nil, nil),
		"refiled": filed(0.9, Relevance{"NVDA": 0.9}, func(f *Filing) { f.Refiled = true }),
		"old":     filed(0.9, Relevance{"NVDA": 0.9}, func(f *Filing) { f.Article.Backlog = true }),
	}
	types, nvda := []Type{Filed}, []string{"nvda"}
	for want, f := range map[string]Filter{
		"":                                      {Tags: nvda},
		"first later old other passing refiled": {Types: types},
		"first later other passing":             {Types: types, News: true},
		"first later old refiled":               {Types: types, Tags: nvda},
		"first":                                 {Types: types, Tags: nvda, Novelty: 0.8},
		"first later passing":                   {Types: types, Tags: nvda, Relevance: 0.2, News: true},
		"first old passing refiled":             {Types: types, Relevance: 0.8},
	} {
		var got []string
		for _, name := range slices.Sorted(maps.Keys(events)) {
			if _, ok := f.Match(events[name]); ok {
				got = append(got, name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%+v picks %q, want %q", f, got, want)
		}
	}
}
