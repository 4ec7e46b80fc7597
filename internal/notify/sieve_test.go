package notify

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// A newsroom scripts stories for one webhook.
type newsroom struct {
	*rig
	script *storetest.Script
	hook   Hook
}

func withNewsroom(t *testing.T, filter Filter, test func(n newsroom)) {
	withRig(t, func(r *rig) {
		n := newsroom{r, storetest.NewScript(r, r.db, "news", time.Now().UTC()), Hook{URL: receiverURL, Filter: filter}}
		n.set(n.hook)
		test(n)
	})
}

func (n newsroom) emerge(id string, publishers int) *storetest.Story {
	return n.script.Story(id, id).Report(id, publishers).Raise(lineage.Emerged)
}

// merge logs a merge a window after it happens, as the lineage does.
func (n newsroom) merge(story, heir *storetest.Story) {
	story.Join(heir)
	n.close()
	story.Raise(lineage.Merged)
}

func (n newsroom) close() {
	n.script.Close(1)
	synctest.Wait()
}

// alerted closes a window, and checks all the alerts so far, and their preview.
func (n newsroom) alerted(want ...string) {
	n.Helper()
	n.close()
	outline := func(e lineage.Event) string { return fmt.Sprint(e.Subject, " ", verb(e.Type), " ", e.Data.Publishers) }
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
	withNewsroom(t, Filter{Publishers: 8}, func(n newsroom) {
		slow, twin, fast, small := n.emerge("slow", 4), n.emerge("twin", 4), n.emerge("fast", 4), n.emerge("small", 4)
		n.emerge("big", 9)
		n.alerted("big emerged 9")

		n.hooks.Close()
		slow.Report("More", 4)
		twin.Report("More", 5)
		fast.Report("More", 8).Raise(lineage.Surged)
		n.close()
		slow.Report("Yet more", 10)
		small.Raise(lineage.Faded).Gone = true
		n.set(n.hook)
		n.alerted("big emerged 9", "fast surged 12", "slow emerged 8", "twin emerged 9")

		small.Report("Back with no event", 4).Gone = false
		n.alerted("big emerged 9", "fast surged 12", "slow emerged 8", "twin emerged 9", "small emerged 8")
		small.Gone = true
		n.script.Close(int(followFor/time.Hour) + 1)
		synctest.Wait()
		if sink, _, _ := n.db.Unsent("receiver", 1); len(sink.Followed) != 4 {
			n.Errorf("a week after one of five has ended, it follows %+v", sink.Followed)
		}
	})
}

func TestAlertsOfOneWindowOutlastAFailureBetweenThem(t *testing.T) {
	withNewsroom(t, Filter{Publishers: 8}, func(n newsroom) {
		first, second := n.emerge("first", 4), n.emerge("second", 4)
		n.alerted()
		n.answerWith(refusing("second", http.StatusBadGateway))
		first.Report("More", 4)
		second.Report("More", 4)
		n.close()
		n.hooks.Close()
		n.answerWith(nil)
		n.set(n.hook)
		n.alerted("first emerged 8", "second emerged 8")
		if calls := n.after(0); string(calls[1].body) != string(calls[2].body) {
			n.Errorf("tried %s\nand then %s", calls[1].body, calls[2].body)
		}
	})
}

func TestAHeldAlertThatIsRefusedIsKeptOnce(t *testing.T) {
	withNewsroom(t, Filter{Publishers: 8}, func(n newsroom) {
		story := n.emerge("story", 4)
		n.alerted()
		n.answerWith(status(http.StatusGone))
		story.Report("More", 4)
		n.close()
		n.answerWith(nil)
		if queued := must(n.db.Resend("", 0)); queued != 1 || n.sink().Behind != 0 {
			n.Errorf("%d are queued, and the sink is %+v", queued, n.sink())
		}
		n.alerted("story emerged 8")
	})
}

func TestStoriesThatMergeHaveOneAlert(t *testing.T) {
	withNewsroom(t, Filter{Publishers: 8}, func(n newsroom) {
		early, late := n.emerge("early", 4), n.emerge("late", 4)
		unannounced := n.script.Story("heir", "heir").Report("Heir", 9)
		n.alerted()
		n.merge(early, unannounced)
		n.alerted("heir emerged 9")
		n.merge(late, unannounced)
		n.alerted("heir emerged 9")
	})
}

func TestAStoryThatGainsATagHasItsAlert(t *testing.T) {
	withNewsroom(t, Filter{Tags: []string{"oil"}}, func(n newsroom) {
		story := n.emerge("strike", 4)
		n.alerted()
		n.script.Close(int(followFor / time.Hour))
		story.Gone = true
		n.alerted()
		story.Tags, story.Gone = []string{"OIL"}, false
		n.alerted("strike emerged 4")
		n.alerted("strike emerged 4")
	})
}

func TestAMuteFollowsAMergeOfEquals(t *testing.T) {
	withNewsroom(t, Filter{Types: []lineage.Type{lineage.Surged}}, func(n newsroom) {
		half, other, sideline, war := n.emerge("half", 4), n.emerge("other", 5), n.emerge("sideline", 3), n.emerge("war", 30)
		n.close()
		for _, id := range []string{"half", "sideline"} {
			must(n.db.Edit(id, func(e *store.Edit) { e.Muted = true }))
		}
		n.merge(half, other)
		n.merge(sideline, war)
		other.Raise(lineage.Surged)
		war.Raise(lineage.Surged)
		n.alerted("war surged 30")
	})
}
