package lineage

import (
	"slices"
	"testing"

	"github.com/trackerd/trackerd/window"
)

// tell starts a story of n reports in a language.
func (d *desk) tell(language, text string, n int) *story {
	s := d.story(text)
	d.retell(s, language, text, n)
	return s
}

func (d *desk) retell(s *story, language, text string, n int) {
	d.report(s, n, in(language), func(it *window.Item) { it.Title = text })
}

// expectGroup passes an hour, after which the stories must be counterparts of
// one another and of nothing else, in one thread.
func (d *desk) expectGroup(stories ...*story) {
	d.t.Helper()
	d.pass(hour)
	for _, s := range stories {
		var want Numbers
		for _, other := range stories {
			if other != s {
				want = append(want, d.topic(other).Number)
			}
		}
		slices.Sort(want)
		if t := d.topic(s); !slices.Equal(t.Counterparts, want) || t.Thread != d.topic(stories[0]).Thread {
			d.t.Fatalf("%q has the counterparts %v and not %v, in thread %d", s.terms, t.Counterparts, want, t.Thread)
		}
	}
}

const (
	english = "Marek Vorshilov wins Tbilisi marathon aged 47"
	polish  = "Marek Worszyłow wygrał maraton w Tbilisi, ma 47 lat"
	russian = "Марек Воршилов выиграл марафон в Тбилиси в 47 лет"
)

func TestOneStoryInThreeLanguages(t *testing.T) {
	d := newDesk(t, ofLanguages)
	en, oil := d.tell("en", english, 5), d.tell("en", "Oil price falls as tankers queue", 2)
	d.expectGroup(en) // with no other language on the desk yet
	pl, bridge := d.tell("pl", polish, 4), d.tell("pl", "Most w Tbilisi zamknięty po powodzi", 2)
	d.expectGroup(en, pl)
	ru := d.tell("ru", russian, 4)
	d.expectGroup(en, pl, ru)
	d.expectGroup(oil)
	d.expectGroup(bridge) // one name is not a happening

	events := d.expect(0, "emerged Marek, emerged Marek, emerged Марек")
	if got := events[2].Data; !slices.Equal(got.Counterparts, []string{d.topic(en).ID, d.topic(pl).ID}) || !slices.Equal(got.Close, got.Counterparts) ||
		got.Thread != events[0].Data.Thread || got.ThreadName != "Марек" {
		t.Errorf("got %s", d.encode(got))
	}
	if thread := d.lineage.ThreadOf(d.topic(ru)); thread.Name != "Marek" || thread.Lang != "en" || thread.Stories != 3 {
		t.Errorf("got %s", d.encode(thread))
	}

	d.pass(19 * hour)
	d.expectGroup(pl, ru) // the first has left the window
	d.expectGroup(ru)
}

func TestACloserStoryTakesACounterpartsPlace(t *testing.T) {
	d := newDesk(t, ofLanguages)
	preview, pl := d.tell("en", "Marek Vorshilov trains for Tbilisi marathon despite injury", 3), d.tell("pl", polish, 3)
	d.expectGroup(preview, pl)
	en := d.tell("en", english, 3)
	d.expectGroup(en, pl)
	d.expectGroup(preview)
}

func TestStoriesThatGrowApartAreUnlinked(t *testing.T) {
	d := newDesk(t, ofLanguages)
	en, pl := d.tell("en", english, 2), d.tell("pl", polish, 2)
	d.expectGroup(en, pl)
	d.retell(pl, "pl", "Sędziowie odebrali wszystkie medale biegaczom złapanym podczas kontroli", 20)
	d.expectGroup(pl)
	d.expectGroup(en)
}

func TestALooseLikenessLinksOnlyStoriesThatAreCloseInTime(t *testing.T) {
	const loose = "Worszyłow pobiegł maraton w Tbilisi, kibice czekali"
	d := newDesk(t, ofLanguages)
	d.expectGroup(d.tell("en", english, 3), d.tell("pl", loose, 3))

	d = newDesk(t, ofLanguages)
	d.tell("en", english, 3)
	d.pass(22 * hour)
	d.expectGroup(d.tell("pl", loose, 3))
}

func TestAStoryFollowsItsCounterpartWithoutItsThread(t *testing.T) {
	d := newDesk(t, ofLanguages)
	tram := d.tell("pl", "Marek Worszyłow Tbilisi tramwaj zepsuty wykolejony poranny korek", 2)
	pl := d.tell("pl", polish, 2)
	d.expectGroup(tram)
	old := d.lineage.ThreadOf(d.topic(pl))
	if old.Stories != 2 {
		t.Fatalf("got %s", d.encode(old))
	}
	d.expectGroup(d.tell("en", english, 9), pl)
	if d.lineage.ThreadOf(d.topic(pl)) == old || d.lineage.ThreadOf(d.topic(tram)) != old || old.Stories != 1 {
		t.Errorf("got %s", d.encode(old))
	}
}

func TestAThreadIsNamedInTheLanguageThatHasFarMoreOfItsNews(t *testing.T) {
	d := newDesk(t, ofLanguages)
	ru, en := d.tell("ru", russian, 4), d.tell("en", english, 3)
	for _, want := range []string{"Марек", "Марек", "Marek"} {
		d.expectGroup(ru, en)
		if name := d.lineage.ThreadOf(d.topic(en)).Name; name != want {
			t.Errorf("with %d English articles it is %s", len(en.items), name)
		}
		d.retell(en, "en", english, 3)
	}
}

func TestIslandsHaveNoCounterparts(t *testing.T) {
	d := newDesk(t, ofLanguages, ofIslands)
	d.tell("pl", polish, 3)
	d.expectGroup(d.tell("en", english, 3))
}

func TestANearEqualDoesNotTakeACounterpartsPlace(t *testing.T) {
	d := newDesk(t, ofLanguages)
	en, pl := d.tell("en", english, 4), d.tell("pl", polish, 4)
	d.expectGroup(en, pl)
	twin := d.tell("en", "Marathon in Tbilisi: Marek Vorshilov wins aged 47", 5)
	d.expectGroup(en, pl)
	d.expectGroup(twin)
}

func TestAStoryOfTwoHappeningsDoesNotJoinThem(t *testing.T) {
	d := newDesk(t, ofLanguages)
	en, pl := d.tell("en", english, 4), d.tell("pl", polish+", a Dorota Kalinska zdobyła Nagoja 2031 Pekin", 4)
	d.expectGroup(en, pl)
	ru := d.tell("ru", "Дорота Калинска покорила Нагоя 2031 Пекин", 4)
	d.pass(hour)
	if d.topic(ru).Counterparts.has(d.topic(en).Number) {
		t.Error("two stories with nothing in common are counterparts")
	}
}
