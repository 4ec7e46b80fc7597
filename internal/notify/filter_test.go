package notify

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// A scripted desk has its stories dictated, for one webhook.
type scripted struct {
	*fixture
	script *storetest.Script
	hook   Hook
}

func withScripted(t *testing.T, filter Filter, test func(n scripted)) {
	withFixture(t, func(r *fixture) {
		n := scripted{r, storetest.NewScript(r, r.db, "news", time.Now().UTC()), Hook{URL: receiverURL, Filter: filter}}
		n.set(n.hook)
		test(n)
	})
}

func (n scripted) emerge(id string, publishers int) *storetest.Story {
	return n.script.Story(id, id).Report(id, publishers).Raise(lineage.Emerged)
}

// merge logs a merge a window after it happens, as the lineage does for islands.
func (n scripted) merge(story, heir *storetest.Story) {
	story.Join(heir)
	n.close()
	story.Raise(lineage.Merged)
}

func (n scripted) close() {
	n.script.Close(1)
	synctest.Wait()
}

// alerted closes a window, and checks all the alerts so far, and their preview.
func (n scripted) alerted(want ...string) {
	n.Helper()
	n.close()
	outline := func(e lineage.Event) string { return fmt.Sprint(e.Subject, " ", e.Type.Word(), " ", e.Data.Publishers) }
	var sent, previewed []string
	for _, c := range n.after(time.Hour) {
		if e := (lineage.Event{}); c.status == http.StatusOK && json.Unmarshal(c.body, &e) == nil {
			sent = append(sent, outline(e))
		}
	}
	for _, e := range must(n.hook.Filter.History(n.db, 0)).Events {
		previewed = append(previewed, outline(e))
	}
	if !slices.Equal(sent, want) || !slices.Equal(previewed, want) {
		n.Fatalf("sent %q and previewed %q, want %q", sent, previewed, want)
	}
}

func TestEachStoryThatGrowsLargeHasOneAlert(t *testing.T) {
	withScripted(t, Filter{Publishers: 8}, func(n scripted) {
		slow, twin, small := n.emerge("slow", 4), n.emerge("twin", 4), n.emerge("small", 4)
		n.emerge("big", 9)
		n.alerted("big emerged 9")

		n.hooks.Close()
		slow.Report("More", 4).Raise(lineage.Grew)
		twin.Report("More", 5).Raise(lineage.Grew)
		small.Report("More", 1).Raise(lineage.Grew)
		n.close()
		slow.Report("Yet more", 10).Raise(lineage.Grew)
		n.set(n.hook)
		n.alerted("big emerged 9", "slow grew 8", "twin grew 9")
		if log := storetest.Export(t, n.db, store.Events); !strings.Contains(log, string(n.after(0)[1].body)+"\n") {
			n.Errorf("it sent what is in no log: %s", n.after(0)[1].body)
		}
	})
}

func TestPeopleAreToldOfAStoryThatHasGrownAsNew(t *testing.T) {
	e := story("dam")
	e.Type, e.Data.Publishers, e.Data.Was = lineage.Grew, 8, &lineage.Reach{Since: lineage.Emerged, Publishers: 7}
	for want, hook := range map[string]Hook{
		"New: ":             {Preset: Slack, Filter: Filter{Publishers: 8}},
		"Growing: ":         {Preset: Slack, Filter: Filter{Types: []lineage.Type{lineage.Grew}}},
		`"event":"emerged"`: {Preset: Alertmanager, Filter: Filter{Publishers: 8}},
	} {
		if got := string(must(hook.Preview([]lineage.Event{e}))[0].Body); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
}

func TestAlertsOfOneWindowOutlastAFailureBetweenThem(t *testing.T) {
	withScripted(t, Filter{Publishers: 8}, func(n scripted) {
		first, second := n.emerge("first", 4), n.emerge("second", 4)
		n.alerted()
		n.answerWith(refusing("second", http.StatusBadGateway))
		first.Report("More", 4).Raise(lineage.Grew)
		second.Report("More", 4).Raise(lineage.Grew)
		n.close()
		n.hooks.Close()
		n.answerWith(nil)
		n.set(n.hook)
		n.alerted("first grew 8", "second grew 8")
		if calls := n.after(0); string(calls[1].body) != string(calls[2].body) {
			n.Errorf("tried %s\nand then %s", calls[1].body, calls[2].body)
		}
	})
}

func TestAStoryThatGainsATagHasItsAlert(t *testing.T) {
	withScripted(t, Filter{Tags: []string{"oil"}}, func(n scripted) {
		story := n.emerge("strike", 4)
		n.alerted()
		story.Tags = []string{"OIL"}
		story.Raise(lineage.Grew)
		n.alerted("strike grew 4")
		story.Report("More", 1).Raise(lineage.Grew)
		n.alerted("strike grew 4")
	})
}

func TestAMuteFollowsAMergeOfEquals(t *testing.T) {
	withScripted(t, Filter{Types: []lineage.Type{lineage.Surged}}, func(n scripted) {
		half, other, sideline, war := n.emerge("half", 4), n.emerge("other", 5), n.emerge("sideline", 3), n.emerge("war", 30)
		n.close()
		for _, id := range []string{"half", "sideline"} {
			must(0, n.db.SetEdits(map[string]store.Edit{id: {Muted: true}}))
		}
		n.merge(half, other)
		n.merge(sideline, war)
		other.Raise(lineage.Surged)
		war.Raise(lineage.Surged)
		n.alerted("war surged 30")
	})
}

func TestAChatNamesAPublisherAsTheEditorsDo(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	script := storetest.NewScript(t, db, "news", time.Now().UTC())
	script.Story("quake", "quake").Report("Quake", 3).Raise(lineage.Emerged)
	script.Close(1)
	must(db.EditPublisher("outlet1.example", func(e *store.PublisherEdit) { e.Name = "The Gazette" }))
	var entries []store.Entry
	must(0, db.View(func(tx *store.Tx) error { entries = slices.Collect(tx.TopicEvents("quake")); return nil }))
	a := must(Filter{}.pick(db, entries[0]))
	body := Hook{URL: receiverURL, Preset: Slack}.compose([]alert{*a}).body
	if !strings.Contains(string(body), "|The Gazette") || !bytes.Equal(a.json, entries[0].JSON) {
		t.Errorf("got %s for %s", body, a.json)
	}
}
