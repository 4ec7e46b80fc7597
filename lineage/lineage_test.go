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
		if got := *e.Data.Evidence; e.Subject != d.topic(dam).ID || got.Publishers != 4 || got.Needed != 4 || e.Data.Earliest.ID != dam.items[0].ID {
			t.Errorf("got %s", d.encode(e))
		}
		d.report(dam, 4)
		d.expect(day, "")
		d.expect(7*hour, "faded dam")
		if len(d.lineage.live)+len(d.lineage.unended) > 0 {
			t.Error("a topic is still to raise an event")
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
	t.Run("a known story under new links", func(t *testing.T) {
		d := newDesk(t)
		dam := d.story("dam flood valley")
		d.report(dam, 5)
		d.expect(hour, "emerged dam")
		dam.terms = []string{"rescue", "roof", "boat"}
		d.report(dam, 3)
		d.expect(5*hour, "merged rescue")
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

func TestOnePublishersFloodLeavesTheQuorumAlone(t *testing.T) {
	d := newDesk(t)
	junk := func(it *window.Item) { it.Source = "junk" }
	d.report(&story{}, 2000, junk)
	d.report(d.story("casino bonus spins"), 10, junk)
	d.expect(hour, "")
}

func TestAnArticleIsAsFreshAsItsArrival(t *testing.T) {
	d := newDesk(t)
	d.report(d.story("dam flood valley"), 4, func(it *window.Item) { it.Published, it.Seen = d.end.Add(-8*hour), d.end })
	d.expect(hour, "emerged dam")
}

func TestReportsMustComeWithinSixHours(t *testing.T) {
	d := newDesk(t)
	trial := d.story("trial judge fraud")
	for range 6 {
		d.report(trial, 1)
		d.expect(4*hour, "")
	}
	d.report(trial, 3)
	d.expect(hour, "emerged trial")
}

func TestSurges(t *testing.T) {
	d := newDesk(t)
	war := d.story("war front truce")
	d.report(war, 4)
	d.expect(hour, "emerged war")
	d.report(war, 16)
	for range 40 {
		d.report(war, 1)
		d.expect(hour, "") // a story that takes off has had its alert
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

func TestAStoryFromTheBacklogIsNewsWhenItReturns(t *testing.T) {
	d := newDesk(t)
	dam := d.story("dam flood valley")
	d.report(dam, 10, func(it *window.Item) { it.Backlog = true })
	d.expect(3*day, "")
	d.report(dam, 4)
	d.expect(hour, "emerged dam")
}

func TestAWindowOfDecadesKeepsItsMemory(t *testing.T) {
	if s := newDurations(window.Settings{Length: 50 * 365 * day, Hop: day}); s.memory < 50*365*day {
		t.Errorf("it remembers for %v", s.memory)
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
	got := d.expect(hour, "changed oil")[0].Data
	if shifts := d.history.Shifts; len(shifts) != 1 || !slices.Equal(window.Words(shifts[0].Gained), got.Gained) || got.Headline != oil.items[5].Title {
		t.Errorf("it says %q, and the shifts are %v", got.Headline, shifts)
	}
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

func TestFlagsWithNoEffectLeaveIDsAlone(t *testing.T) {
	for _, adjust := range []func(*desk){
		func(*desk) {},
		func(d *desk) { d.settings.Window.Ts, d.settings.Window.Variant, d.settings.Window.Depth = 9, "N", 3 },
	} {
		d := newDesk(t, adjust)
		d.report(d.story("dam flood valley"), 4)
		// Consumers keep these, so they may change only with a word in the changelog.
		if e := d.expect(hour, "emerged dam")[0]; e.Subject != "fjkplhrh24ls" || e.ID != "ucorsqfmuzcqixwx4erjcuaj" {
			t.Errorf("the topic is %s, and its event %s", e.Subject, e.ID)
		}
	}
}

func TestAnEventStaysSmall(t *testing.T) {
	d := newDesk(t)
	huge := strings.Repeat("\x01\"", 10_000) // JSON escapes both
	d.report(d.story(strings.Repeat(huge+" ", 12)), 20, func(it *window.Item) {
		it.ID, it.Title, it.Source, it.URL = it.ID+huge, huge, it.Source+huge, strings.Repeat(`"`, maxURLBytes)
	})
	d.pass(hour)
	if len(d.events) != 1 || len(d.encode(d.events[0])) >= 64<<10 {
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
	l := New(settings, Memory{}, nil)
	events := l.Step(window.New(settings.Window, window.Memory{}).Close(start.Add(hour), items)).Events
	topics := l.Topics()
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
		w, l, next := window.New(s.Window, window.Memory{}), New(s, Memory{}, nil), 0
		for end := start.Add(hour); next < len(articles); end = end.Add(hour) {
			var arrived []*window.Item
			for ; next < len(articles) && articles[next].Published.Before(end); next++ {
				arrived = append(arrived, &window.Item{Article: &articles[next], Number: uint64(number(next))})
			}
			events = append(events, l.Step(w.Close(end, arrived)).Events...)
		}
		return events
	}
	shuffled := rand.New(rand.NewPCG(1, 1)).Perm(len(articles))
	got, want := run(func(i int) int { return shuffled[i] + 1 }), run(func(i int) int { return i + 1 })
	if !reflect.DeepEqual(got, want) || len(want) < 100 {
		t.Errorf("got %d events and %d, which must be many and the same", len(got), len(want))
	}
}
