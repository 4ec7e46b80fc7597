package lineage

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAnIDGoesOnByTwoLinks(t *testing.T) {
	for _, method := range []func(*desk){func(*desk) {}, ofIslands} {
		d := newDesk(t, method)
		oil := d.story("oil opec quota")
		d.report(oil, 2)
		d.pass(hour)
		first := d.topic(oil).ID
		for _, terms := range []string{"oil opec quota ecuador", "oil ecuador opec quake", "oil quake quota"} {
			oil.terms = strings.Fields(terms)
			d.pass(hour)
			if d.topic(oil).ID != first {
				t.Errorf("with %q it lost its id", terms)
			}
		}
		oil.terms = strings.Fields("oil opec palm")
		d.pass(hour)
		if d.topic(oil).ID == first {
			t.Error("with one link it kept its id")
		}
	}
}

func TestALaterHappeningIsANewStoryInTheSameThread(t *testing.T) {
	d := newDesk(t)
	launch := d.story("brandt corvex chief launch")
	d.report(launch, 4)
	first := d.expect(3*day, "emerged brandt, faded brandt")[0]

	sacking := d.story("brandt corvex chief sacked")
	d.report(sacking, 4)
	e := d.expect(hour, "emerged brandt")[0]
	if e.Subject == first.Subject || e.Data.Earliest.ID != sacking.items[0].ID || e.Data.Thread != first.Data.Thread || e.Data.ThreadName != "brandt" {
		t.Errorf("after %s\ncame %s", d.encode(first), d.encode(e))
	}
	d.expect(40*day, "faded brandt")
	if len(d.topics)+len(d.threads)+len(d.lineage.topicsOf)+len(d.lineage.threads.byTerm) > 0 {
		t.Errorf("%d topics and %d threads are still remembered", len(d.topics), len(d.threads))
	}
}

func TestADevelopmentEmergesWhateverItsParentHasJustDone(t *testing.T) {
	d := newDesk(t)
	sacking, hiring := d.story("sacked brandt corvex board"), d.story("sacked brandt corvex hired")
	d.report(sacking, 4)
	parent := d.expect(hour, "emerged sacked")[0]
	d.report(sacking, 6)
	d.pass(hour)

	// It takes most of the articles, but not those that said what the story was.
	sacking.items, hiring.items = slices.Clip(sacking.items[:4]), sacking.items[4:]
	d.report(hiring, 1)
	e := d.expect(hour, "emerged sacked")[0]
	if d.topic(sacking).ID != parent.Subject || e.Subject != d.topic(hiring).ID || e.Data.From[0].ID != parent.Subject ||
		e.Data.Thread != parent.Data.Thread || e.Data.Earliest.ID != hiring.items[0].ID {
		t.Errorf("after %s\ncame %s", d.encode(parent), d.encode(e))
	}
	if ties := d.history.Relationships; !slices.Equal(ties, []Relationship{{d.topic(hiring).Number, d.topic(sacking).Number, Parent}}) {
		t.Errorf("the ties are %v", ties)
	}
	if !slices.ContainsFunc(d.history.Moves, func(m Move) bool { return m.Topic == d.topic(sacking).Number && len(m.Out) == 6 }) {
		t.Errorf("the moves are %v", d.history.Moves)
	}
}

func TestAFirstReportIsTheStorysOwn(t *testing.T) {
	d := newDesk(t)
	dam := d.story("dam flood valley")
	d.report(dam, 1)
	d.pass(2 * hour)
	d.report(dam, 4)
	d.expect(hour, "emerged dam")
	dam.items = dam.items[1:] // the stray is shed
	d.pass(10 * hour)
	d.report(dam, 2)
	d.pass(20 * hour) // and its true first report leaves the window
	d.report(dam, 1)
	d.pass(hour)
	if got := d.topic(dam).First; got.ID != dam.items[0].ID {
		t.Errorf("its first report is %+v", got)
	}
}

func TestAnEndedStoryMergesWithNothing(t *testing.T) {
	d := newDesk(t)
	plea, other := d.story("guilty plea charge exchange"), d.story("guilty plea charge arson")
	d.report(plea, 7)
	d.expect(18*hour, "emerged guilty")
	d.report(plea, 2)
	d.pass(7 * hour)
	d.report(other, 3)
	d.pass(hour)
	plea.items, other.items = nil, append(other.items, plea.items...)
	d.expect(7*hour, "faded guilty")
}

func TestSplitsAndMerges(t *testing.T) {
	d := newDesk(t)
	sacking, comeback := d.story("cabinet sacking minister comeback peer"), d.story("cabinet comeback peer")
	d.report(sacking, 10)
	parent := d.expect(hour, "emerged cabinet")[0].Subject
	all := sacking.items

	sacking.items, comeback.items = all[:8], all[8:]
	d.expect(hour, "") // two articles are no story to tell of
	sacking.items, comeback.items = all, nil
	d.expect(hour, "")

	sacking.items, comeback.items = all[:6], all[6:]
	split := d.expect(hour, "split cabinet")[0]
	if split.Data.From[0].ID != parent || split.Data.Into[0].ID != parent || split.Data.Into[1].ID != split.Subject || d.topic(comeback).Parent != parent {
		t.Errorf("got %s", d.encode(split))
	}
	sacking.items, comeback.items = all, nil
	merged := d.expect(hour, "merged cabinet")[0]
	if merged.Subject != split.Subject || merged.Data.Into[0].ID != parent || d.lineage.topics[split.Subject].Heir != parent {
		t.Errorf("got %s", d.encode(merged))
	}
	d.expect(2*day, "faded cabinet")
}

func TestAnAnnouncedStoryKeepsItsIDInAMerge(t *testing.T) {
	d := newDesk(t)
	slow, quick := d.story("dam flood valley"), d.story("dam flood valley burst")
	for range 5 {
		d.report(slow, 1)
		d.pass(4 * hour)
	}
	d.report(quick, 4)
	id := d.expect(hour, "emerged dam")[0].Subject
	slow.items, quick.items = nil, append(slow.items, quick.items...)
	d.expect(hour, "")
	if d.topic(quick).ID != id {
		t.Error("the larger part took its place")
	}
}

func TestAnIslandReturnsByItsLinksAlone(t *testing.T) {
	d := newDesk(t, ofIslands)
	dam := d.story("dam flood valley")
	d.report(dam, 4)
	id := d.expect(3*day, "emerged dam, faded dam")[0].Subject
	d.report(dam, 4)
	if e := d.expect(hour, "revived dam")[0]; e.Subject != id || e.Data.Thread != "" {
		t.Errorf("%s came back as %s", id, d.encode(e))
	}
	d.expect(9*day, "faded dam")
	d.report(dam, 4)
	d.expect(hour, "emerged dam")
}

func TestAFlickerOfIslandsIsNoMerge(t *testing.T) {
	d := newDesk(t, ofIslands, func(d *desk) { d.settings.Window.Hop = 10 * time.Minute })
	sacking, comeback := d.story("cabinet sacking minister"), d.story("cabinet comeback peer")
	d.report(sacking, 6)
	d.report(comeback, 4)
	d.expect(hour, "emerged cabinet, emerged cabinet")
	one, other := sacking.items, comeback.items
	join := func() {
		sacking.terms, sacking.items, comeback.items = strings.Fields("cabinet sacking minister comeback peer"), slices.Concat(one, other), nil
	}
	join()
	d.expect(30*time.Minute, "")
	sacking.items, comeback.items = one, other
	d.expect(2*hour, "")
	join()
	d.expect(2*hour, "merged cabinet")
}
