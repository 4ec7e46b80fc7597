package notify

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// abroad returns a story's emerged event, some hours into the day. Its id is also its language.
func abroad(id string, hours int, counterparts ...string) lineage.Event {
	e := story(id)
	e.Time, e.Data.Lang, e.Data.Counterparts = e.Time.Add(time.Duration(hours)*time.Hour), id, counterparts
	return e
}

func closely(e lineage.Event) lineage.Event {
	e.Data.Close = e.Data.Counterparts
	return e
}

func as(kind lineage.Type, e lineage.Event) lineage.Event {
	e.ID, e.Type = e.ID+" "+kind.Word(), kind
	if kind == lineage.Grew {
		e.Data.Publishers, e.Data.Was = 9, &lineage.Reach{Since: lineage.Emerged, Publishers: 4}
	}
	return e
}

func TestOneAlertForAStoryAndItsCounterparts(t *testing.T) {
	type events = []lineage.Event
	en, pl := abroad("en", 0), abroad("pl", 1, "en")
	for name, c := range map[string]struct {
		filter Filter
		events events
		want   []string
	}{
		"one after another":       {events: events{en, pl, abroad("ru", 2, "en", "pl")}, want: []string{"en"}},
		"in one window":           {events: events{abroad("en", 0, "pl"), abroad("pl", 0, "en")}, want: []string{"en"}},
		"linked after both":       {events: events{en, abroad("pl", 1), as(lineage.Grew, abroad("pl", 2, "en"))}, want: []string{"en", "pl"}},
		"far later":               {events: events{en, closely(abroad("pl", 7, "en"))}, want: []string{"en", "pl"}},
		"later, and close":        {events: events{en, closely(abroad("pl", 5, "en"))}, want: []string{"en"}},
		"later, and in doubt":     {events: events{en, abroad("pl", 5, "en")}, want: []string{"en", "pl"}},
		"the first never emerged": {events: events{pl}, want: []string{"pl"}},
		"a spared one tells none": {events: events{en, pl, abroad("ru", 2, "pl")}, want: []string{"en", "ru"}},
		"the first is not wanted": {Filter{Languages: []string{"pl"}}, events{en, pl}, []string{"pl"}},
		"the second is large first": {
			Filter{Publishers: 8}, events{en, pl, as(lineage.Grew, abroad("pl", 2, "en")), as(lineage.Grew, abroad("en", 3, "pl"))}, []string{"pl grew"},
		},
		"a later surge": {
			events: events{en, pl, as(lineage.Surged, abroad("pl", 9, "en")), as(lineage.Surged, abroad("en", 10, "pl")), as(lineage.Grew, abroad("en", 11))},
			want:   []string{"en", "pl surged"},
		},
		"the link holds": {events: events{en, pl, as(lineage.Grew, abroad("pl", 9, "en")), as(lineage.Grew, abroad("pl", 20))}, want: []string{"en"}},
		"the link was wrong": {
			events: events{en, pl, as(lineage.Grew, abroad("pl", 2)), as(lineage.Grew, abroad("pl", 3))}, want: []string{"en", "pl grew"},
		},
		"other types are all sent": {
			Filter{Types: []lineage.Type{lineage.Emerged, lineage.Faded}}, events{en, pl, as(lineage.Faded, abroad("pl", 2, "en"))}, []string{"en", "pl faded"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.filter.Counterparts = Once
			hook := Hook{URL: receiverURL, Filter: c.filter}
			withFixture(t, func(r *fixture) {
				for _, e := range c.events {
					r.set(hook)
					r.raise(e)
					r.hooks.Close() // a restart changes nothing
				}
				r.expect(c.want...)
				var previewed []string
				for _, e := range must(checked(hook).Filter.History(r.db, 0)).Events {
					previewed = append(previewed, e.ID)
				}
				if !slices.Equal(previewed, c.want) {
					t.Errorf("previewed %q", previewed)
				}
			})
		})
	}
}

func TestAnAlertThatWasNotDeliveredStandsForNoOther(t *testing.T) {
	for name, first := range map[string]func(r *fixture){
		"refused": func(r *fixture) {
			r.answerWith(refusing("en", http.StatusBadRequest))
			r.raise(abroad("en", 0))
			r.answerWith(nil)
		},
		"raised in a catch-up": func(r *fixture) { commit(r, r.db, true, abroad("en", 0)) },
		"muted, and then unmuted": func(r *fixture) {
			r.raise(as(lineage.Changed, abroad("muted", 0)))
			must(0, r.db.SetEdits(map[string]store.Edit{"muted": {Muted: true}}))
			r.raise(abroad("muted", 0))
			must(0, r.db.SetEdits(map[string]store.Edit{"muted": {}}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, func(r *fixture) {
				r.set(Hook{URL: receiverURL, Filter: Filter{Counterparts: Once}})
				first(r)
				r.raise(abroad("pl", 1, "en", "muted"))
				r.expect("pl")
			})
		})
	}
}

func TestOnlyAChatHasOneAlertByDefault(t *testing.T) {
	for _, c := range []struct {
		hook Hook
		want int
	}{
		{Hook{Preset: Slack}, 1},
		{Hook{Preset: Slack, Filter: Filter{Counterparts: Each}}, 2},
		{Hook{Preset: Webhook}, 2},
		{Hook{Preset: Alertmanager, Filter: Filter{Counterparts: Once}}, 1},
	} {
		withFixture(t, func(r *fixture) {
			c.hook.URL = receiverURL
			r.set(c.hook)
			r.answerWith(status(http.StatusBadGateway))
			r.raise(abroad("en", 0, "pl"), abroad("pl", 0, "en"))
			if behind := must(r.hooks.Sinks())[0].Behind; int(behind) != c.want {
				t.Errorf("%s is %d behind", c.hook.Preset, behind)
			}
			r.answerWith(nil)
			r.after(time.Minute)
			if sent := r.sink().Delivered; int(sent) != c.want {
				t.Errorf("%s was sent %d alerts", c.hook.Preset, sent)
			}
		})
	}
}

func TestPeopleAreToldOfASparedStoryAsNew(t *testing.T) {
	messages := must(Hook{Preset: Slack}.Preview([]lineage.Event{as(lineage.Grew, abroad("pl", 2))}))
	if !strings.HasPrefix(messages[0].Text, "New: ") {
		t.Errorf("got %s", messages[0].Text)
	}
}
