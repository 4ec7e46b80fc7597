package lineage

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/window"
)

const (
	hour = time.Hour
	day  = 24 * hour
)

func TestAStoryEmergesOnceAtAnyHop(t *testing.T) {
	for _, hop := range []time.Duration{5 * time.Minute, hour} {
		d := newDesk(t, func(d *desk) { d.settings.Window.Hop = hop })
		dam := d.story("dam flood valley")
		d.report(dam, 3)
		d.expect(hour, "")
		d.report(dam, 1)
		e := d.expect(hop, "emerged dam")[0]
		if got := *e.Data.Evidence; e.Subject != d.id(dam) || got.Publishers != 4 || got.Needed != 4 || e.Data.Earliest.ID != dam.items[0].ID {
			t.Errorf("got %s", d.encode(e))
		}
		d.report(dam, 4)
		d.expect(day, "")
		d.expect(7*hour, "faded dam")
		if !d.lineage.Idle() {
			t.Error("the lineage is not idle")
		}
	}
}

func TestWhatRaisesNoAlert(t *testing.T) {
	for name, edit := range map[string]func(*window.Item){
		"one publisher": func(it *window.Item) { it.Source = "alone" },
		"one publisher in several letter cases": func(it *window.Item) {
			it.Source = []string{"alone", "Alone", "ALONE", "aLone"}[it.Number%4]
		},
		"wire copies": func(it *window.Item) { it.CopyOf = 1 },
		"a backlog":   func(it *window.Item) { it.Backlog = true },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.report(d.story("dam flood valley"), 10, edit)
			d.expect(2*day, "")
		})
	}
	t.Run("a loose theme", func(t *testing.T) {
		d := newDesk(t)
		theme := d.story("phone deal best")
		theme.cohesion = 0.15
		d.report(theme, 11)
		d.expect(day, "")
	})
	t.Run("a known story under new links", func(t *testing.T) {
		d := newDesk(t)
		dam := d.story("dam flood valley")
		d.report(dam, 5)
		d.expect(hour, "emerged dam")
		dam.terms = []string{"rescue", "roof", "boat"}
		d.expect(5*hour, "")
	})
	t.Run("a story that goes on from a backlog", func(t *testing.T) {
		d := newDesk(t)
		war := d.story("war front truce")
		for i := range 40 {
			d.report(war, 1, func(it *window.Item) { it.Backlog = i < 10 })
			d.expect(hour, "")
		}
	})
}

func TestTheQuorumFollowsTheDesk(t *testing.T) {
	for publishers, needed := range map[int]int{1: 4, 10: 3, 100: 4, 1000: 7} {
		d := newDesk(t, func(d *desk) { d.publishers, d.oneOffs = publishers, 50 })
		dam := d.story("dam flood valley")
		d.report(dam, needed-1)
		d.expect(hour, "")
		d.report(dam, 1)
		d.expect(hour, "emerged dam")
	}
}

func TestASlowStoryEmerges(t *testing.T) {
	d := newDesk(t)
	trial := d.story("trial judge fraud")
	for range 7 {
		d.report(trial, 1)
		d.expect(3*hour, "")
	}
	d.report(trial, 1)
	d.expect(hour, "emerged trial")
}

func TestAFloodOfReportsEmergesHoweverLoose(t *testing.T) {
	d := newDesk(t)
	show := d.story("show keynote chip")
	show.cohesion = 0.15
	d.report(show, 12)
	d.expect(hour, "emerged show")
}

func TestSurges(t *testing.T) {
	d := newDesk(t)
	war := d.story("war front truce")
	d.report(war, 4)
	d.expect(hour, "emerged war")
	d.report(war, 8)
	d.expect(hour, "surged war") // it takes off
	d.report(war, 8)
	for range 40 {
		d.report(war, 1)
		d.expect(hour, "")
	}

	d.oneOffs *= 12 // a busy morning
	d.report(war, 12)
	d.expect(hour, "")
	d.oneOffs /= 12
	d.expect(8*hour, "")
	d.report(war, 14)
	e := d.expect(hour, "surged war")[0]
	if got := e.Data; got.Evidence.Articles != 14 || got.Evidence.Expected > 4 || got.Headline != war.items[len(war.items)-14].Title {
		t.Errorf("got %s", d.encode(e))
	}
}

func TestAStoryRevivesAsSoonAtAnyHop(t *testing.T) {
	d := newDesk(t, func(d *desk) { d.settings.Window.Hop = 10 * time.Minute })
	dam := d.story("dam flood valley")
	d.report(dam, 4)
	d.expect(2*day, "emerged dam, faded dam")
	for range 3 {
		d.report(dam, 1)
		d.expect(10*time.Minute, "")
	}
	d.report(dam, 1)
	d.expect(10*time.Minute, "revived dam")
}

func TestAStoryFromTheBacklogIsNewsWhenItReturns(t *testing.T) {
	d := newDesk(t)
	dam := d.story("dam flood valley")
	d.report(dam, 10, func(it *window.Item) { it.Backlog = true })
	d.expect(3*day, "")
	d.report(dam, 4)
	d.expect(hour, "emerged dam")
}

func TestASmallDeskCanMeetARaisedThreshold(t *testing.T) {
	d := newDesk(t, func(d *desk) { d.publishers = 5 })
	dam := d.story("dam flood valley")
	d.report(dam, 3)
	d.expect(hour, "emerged dam")
	d.report(dam, 8)
	d.expect(hour, "surged dam")
}

func TestAWindowOfDecadesKeepsItsMemory(t *testing.T) {
	if s := newSpans(window.Settings{Length: 50 * 365 * day, Hop: day}); s.memory < 50*365*day {
		t.Errorf("it remembers for %v", s.memory)
	}
}

func TestANewStoryBreaksOutOfAStandingOne(t *testing.T) {
	d := newDesk(t)
	war := d.story("war front truce hospital raid")
	for range 24 {
		d.report(war, 3, func(it *window.Item) { it.Backlog = true })
		d.expect(hour, "")
	}
	for range 3 {
		d.report(war, 3)
		d.expect(hour, "")
	}
	raid := d.story("war hospital raid")
	war.items, raid.items = war.items[:72], war.items[72:]
	if e := d.expect(2*hour, "emerged war")[0]; e.Data.Articles != 9 {
		t.Errorf("got %s", d.encode(e))
	}
}

func TestChanges(t *testing.T) {
	d := newDesk(t)
	oil := d.story("oil opec quota price output")
	d.report(oil, 5)
	d.expect(hour, "emerged oil")
	oil.terms = strings.Fields("oil ecuador quake opec price")
	d.expect(3*hour, "") // no new article has moved them
	d.report(oil, 4)
	oil.terms = strings.Fields("oil output price quota opec")
	d.expect(3*hour, "") // the same terms in another order
	oil.terms = strings.Fields("oil ecuador quake opec price")
	got := d.expect(6*hour, "changed oil")[0].Data
	if !slices.Equal(got.Gained, []string{"ecuador", "quake"}) || !slices.Equal(got.Lost, []string{"quota", "output"}) {
		t.Errorf("gained %v and lost %v", got.Gained, got.Lost)
	}
}

func TestOtherSettingsGiveOtherIDs(t *testing.T) {
	ids := map[string]bool{}
	for _, adjust := range []func(*desk){
		func(*desk) {},
		func(d *desk) { d.settings.Desk = "markets" },
		func(d *desk) { d.settings.Window.Length = 12 * hour },
	} {
		d := newDesk(t, adjust)
		d.report(d.story("dam flood valley"), 4)
		e := d.expect(hour, "emerged dam")[0]
		ids[e.ID], ids[e.Subject] = true, true
	}
	if len(ids) != 6 {
		t.Errorf("got %v", ids)
	}
}

func TestAnEventStaysSmall(t *testing.T) {
	d := newDesk(t)
	huge := strings.Repeat("\x01\"", 10_000) // JSON escapes both
	d.report(d.story(strings.Repeat(huge+" ", 12)), 20, func(it *window.Item) {
		it.ID, it.Title, it.Source, it.URL = it.ID+huge, huge, it.Source+huge, strings.Repeat(`"`, maxURLBytes)
	})
	if d.pass(hour); len(d.events) != 1 || len(d.encode(d.events[0])) >= 64<<10 {
		t.Errorf("%d bytes", len(d.encode(d.events)))
	}
}

func TestAWatchedNameIsTaggedAndAlertsSooner(t *testing.T) {
	settings := Settings{Window: window.Defaults(), Watchlist: []Watch{
		{Tag: "ORL", Names: []string{"Orlen"}, Publishers: 3},
		{Tag: "OIL", Names: []string{"crude"}},
	}}
	w := newstest.NewWriter(1)
	var items []*window.Item
	for i := range 1006 {
		var story []string
		if i < 6 {
			story = strings.Fields([]string{"Orlen dam flood valley", "crude quota barrel tanker"}[i/3])
		}
		items = append(items, &window.Item{Article: new(w.Article(start, story...)), Number: uint64(i + 1)})
	}
	topics, events := New(settings, State{}, nil).Step(window.New(settings.Window, nil, nil).Close(start.Add(hour), items))
	if len(topics) != 2 || !slices.Equal(topics[1].Tags, []string{"OIL"}) {
		t.Fatalf("got topics %v", topics)
	}
	if len(events) != 2 || events[0].Type != Emerged || !slices.Equal(events[0].Data.Tags, []string{"ORL"}) {
		t.Errorf("got events %v", events)
	}
}

// Numbers follow arrival, which differs between a live run and its replay.
func TestArticleNumbersChangeNothing(t *testing.T) {
	articles := newstest.News(1, start, 72)
	run := func(number func(place int) int) (events []Event) {
		s := Settings{Window: window.Defaults()}
		s.Window.Length, s.Window.Hop = 12*hour, hour
		w, l, next := window.New(s.Window, nil, nil), New(s, State{}, nil), 0
		for end := start.Add(hour); next < len(articles); end = end.Add(hour) {
			var arrived []*window.Item
			for ; next < len(articles) && articles[next].Published.Before(end); next++ {
				arrived = append(arrived, &window.Item{Article: &articles[next], Number: uint64(number(next))})
			}
			_, raised := l.Step(w.Close(end, arrived))
			events = append(events, raised...)
		}
		return events
	}
	shuffled := rand.New(rand.NewPCG(1, 1)).Perm(len(articles))
	got, want := run(func(i int) int { return shuffled[i] + 1 }), run(func(i int) int { return i + 1 })
	if !reflect.DeepEqual(got, want) || len(want) < 100 {
		t.Errorf("got %d events and %d, which must be many and the same", len(got), len(want))
	}
}

func BenchmarkStep(b *testing.B) {
	var items []*window.Item
	for i, a := range newstest.NewWriter(1).Day(start, 2500) {
		items = append(items, &window.Item{Article: &a, Number: uint64(i + 1)})
	}
	slice := window.New(window.Defaults(), nil, nil).Close(start.Add(day), items)
	l := New(Settings{Window: window.Defaults()}, State{}, nil)
	l.Step(slice)
	for b.Loop() {
		slice.End = slice.End.Add(time.Millisecond)
		l.Step(slice)
	}
}
