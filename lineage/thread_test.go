package lineage

import (
	"strings"
	"testing"
)

func TestThreads(t *testing.T) {
	d := newDesk(t)
	thread := func(terms string, articles int) *Thread {
		s := d.story(terms)
		d.report(s, articles)
		d.pass(hour)
		return d.lineage.ThreadOf(d.topic(s))
	}
	war := thread("orlen varn front truce", 3)
	if again := thread("orlen varn front hospital raid", 3); again != war || war.Stories != 2 {
		t.Error("two stories that join the same terms are in two threads")
	}
	if other := thread("orlen cup final goal", 3); other == war {
		t.Error("one shared name made a thread")
	}
	for range 20 { // far longer than a story lasts
		d.pass(day)
		if later := thread("orlen varn front talks", 2); later.ID != war.ID {
			t.Fatalf("by %v the thread has lost its id", d.end)
		}
	}
}

func TestAThreadThatTurnsOutToBePartOfAnotherIsFoldedIntoIt(t *testing.T) {
	d := newDesk(t)
	war, ship := d.story("orlen varn front truce"), d.story("ship seized crew strait")
	d.report(war, 30)
	d.report(ship, 2)
	d.pass(hour)
	large, small := d.lineage.ThreadOf(d.topic(war)), d.lineage.ThreadOf(d.topic(ship))
	ship.terms = append(ship.terms, "orlen", "varn", "front")
	d.report(ship, 3)
	d.pass(hour)
	if large == small || small.Heir != large.Number || !small.Merged.Equal(d.end) || d.topic(ship).Thread != large.Number || large.Stories != 2 {
		t.Errorf("got %s\nand %s", d.encode(large), d.encode(small))
	}
}

func TestAThreadsNameSaysEachWordOnce(t *testing.T) {
	thread := coverage{Phrases: profile[string]{{"Мишустина", 9}, {"Russia", 8}, {"премьер Мишустин", 7}, {"Russian troops", 6}, {"Kyiv", 5}}}
	if got := strings.Join(thread.leadingPhrases(), ", "); got != "Мишустина, Russia, Kyiv" {
		t.Errorf("got %q", got)
	}
}
