package lineage

import (
	"strings"
	"testing"
	"time"
)

func TestAnEndedStoryMergesWithNothing(t *testing.T) {
	d := newDesk(t)
	plea, other := d.story("guilty plea charge exchange"), d.story("guilty plea charge arson")
	other.cohesion = 0.1
	d.report(plea, 7)
	d.report(other, 3)
	d.expect(hour, "emerged guilty")
	plea.items = plea.items[:2]
	d.pass(hour)
	plea.items, other.items = nil, append(other.items, plea.items...)
	d.expect(7*hour, "faded guilty")
}

func TestAnIDGoesOnByTwoLinks(t *testing.T) {
	d := newDesk(t)
	oil := d.story("oil opec quota")
	d.report(oil, 2)
	d.pass(hour)
	first := d.id(oil)
	for _, terms := range []string{"oil opec quota ecuador", "oil ecuador opec quake", "oil quake quota"} {
		oil.terms = strings.Fields(terms)
		if d.pass(hour); d.id(oil) != first {
			t.Errorf("with %q it lost its id", terms)
		}
	}
	oil.terms = strings.Fields("oil opec palm")
	if d.pass(hour); d.id(oil) == first {
		t.Error("with one link it kept its id")
	}
}

func TestAStoryReturns(t *testing.T) {
	d := newDesk(t)
	dam := d.story("dam flood valley")
	d.report(dam, 4)
	id := d.expect(3*day, "emerged dam, faded dam")[0].Subject

	namesake := d.story("dam flood valley a b c d e f g h")
	d.report(namesake, 2)
	if d.pass(hour); d.id(namesake) == id {
		t.Error("another story took its id for two links of ten")
	}
	namesake.hidden = true
	d.report(dam, 4)
	if e := d.expect(hour, "revived dam")[0]; e.Subject != id {
		t.Errorf("it came back as %s, not %s", e.Subject, id)
	}

	d.expect(9*day, "faded dam")
	if len(d.streams) > 0 || len(d.lineage.memory.byLink) > 0 {
		t.Errorf("%d streams are still remembered", len(d.streams))
	}
	d.report(dam, 4)
	d.expect(hour, "emerged dam")
}

func TestAMergedTopicComesBackAsRevived(t *testing.T) {
	d := newDesk(t)
	sacking, comeback := d.story("cabinet sacking minister"), d.story("cabinet comeback peer lords")
	d.report(comeback, 4)
	id := d.expect(hour, "emerged cabinet")[0].Subject
	d.report(sacking, 6)
	d.expect(hour, "emerged cabinet")
	sacking.terms = append(sacking.terms, "comeback", "peer")
	sacking.items, comeback.items = append(comeback.items, sacking.items...), nil
	d.expect(8*hour, "merged cabinet")
	comeback.cohesion = 0.1 // too loose to be news but for its rate
	d.report(comeback, 8)
	if e := d.expect(hour, "revived cabinet")[0]; e.Subject != id {
		t.Errorf("it came back as %s, not %s", e.Subject, id)
	}
}

func TestAFlickerIsNoSplit(t *testing.T) {
	d := newDesk(t, func(d *desk) { d.settings.Window.Hop = 10 * time.Minute })
	sacking, comeback := d.story("cabinet sacking minister comeback peer"), d.story("cabinet comeback peer")
	d.report(sacking, 10)
	d.expect(hour, "emerged cabinet")
	all := sacking.items
	for range 3 {
		sacking.items, comeback.items = all[:6], all[6:]
		d.expect(20*time.Minute, "")
		sacking.items, comeback.items = all, nil
		d.expect(2*hour, "")
	}
}

func TestSplitsAndMerges(t *testing.T) {
	d := newDesk(t, func(d *desk) { d.settings.Window.Hop = 10 * time.Minute })
	sacking, comeback := d.story("cabinet sacking minister comeback peer"), d.story("cabinet comeback peer")
	d.report(sacking, 10)
	parent := d.expect(hour, "emerged cabinet")[0].Subject
	all := sacking.items
	part := func(apart bool) {
		sacking.items, comeback.items = all, nil
		if apart {
			sacking.items, comeback.items = all[:6], all[6:]
		}
	}

	part(true)
	d.expect(30*time.Minute, "")
	part(false)
	d.expect(2*hour, "") // that was jitter

	part(true)
	split := d.expect(2*hour, "split cabinet")[0]
	if split.Data.From[0].ID != parent || split.Data.Into[0].ID != parent || split.Data.Into[1].ID != split.Subject || d.topics[1].Parent != parent {
		t.Errorf("got %s", d.encode(split))
	}
	part(false)
	d.expect(30*time.Minute, "")
	merged := d.expect(hour, "merged cabinet")[0]
	if merged.Subject != split.Subject || merged.Data.Into[0].ID != parent || d.lineage.memory.byID[split.Subject].Heir != parent {
		t.Errorf("got %s", d.encode(merged))
	}
	d.expect(2*day, "faded cabinet")
}
