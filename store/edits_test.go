package store_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

func wantEdit(t *testing.T, db *store.Store, id string, want store.Edit) {
	t.Helper()
	view(db, func(tx *store.Tx, _ *store.Desk) {
		if got := tx.Edits()[id]; got != want {
			t.Errorf("%s has %+v, want %+v", id, got, want)
		}
	})
}

func TestEditsSurviveARestartAndLeaveTheLogAlone(t *testing.T) {
	path := storetest.Path(t)
	db, done := storetest.Open(t, path)
	script := storetest.NewScript(t, db, "news", start)
	script.Story("quake", "quake").Report("Quake", 3)
	script.Close(1)
	log, want := storetest.Export(t, db, store.Events), store.Edit{Pinned: true, Muted: true, Name: "The quake"}
	must(0, db.SetEdits(map[string]store.Edit{"quake": want}))
	if err := db.SetEdits(map[string]store.Edit{"nothing": {}}); !errors.Is(err, store.ErrNoTopic) {
		t.Errorf("editing an unknown topic: %v", err)
	}
	done()

	db, _ = storetest.Open(t, path)
	wantEdit(t, db, "quake", want)
	wantEdit(t, db, "nothing", store.Edit{})
	if storetest.Export(t, db, store.Events) != log {
		t.Error("an edit altered the log")
	}
}

func TestEditsFollowMerges(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	script := storetest.NewScript(t, db, "news", start)
	half, other := script.Story("half", "vote").Report("Vote", 4), script.Story("other", "poll").Report("Poll", 5)
	sideline, war := script.Story("sideline", "march").Report("March", 3), script.Story("war", "war").Report("War", 30)
	script.Close(1)
	all := store.Edit{Pinned: true, Muted: true, Name: "Mine"}
	for _, id := range []string{"half", "sideline"} {
		must(0, db.SetEdits(map[string]store.Edit{id: all}))
	}
	half.Join(other)
	sideline.Join(war)
	script.Close(1)

	wantEdit(t, db, "other", all)
	wantEdit(t, db, "war", store.Edit{Pinned: true}) // a muted sideline must not silence it
	wantEdit(t, db, "sideline", all)

	// An edit lands only on the topic that it names, and what was inherited can be undone.
	must(0, db.SetEdits(map[string]store.Edit{"half": {Pinned: true, Name: "Mine"}}))
	wantEdit(t, db, "half", store.Edit{Pinned: true, Name: "Mine"})
	wantEdit(t, db, "other", all)
	must(0, db.SetEdits(map[string]store.Edit{"war": {}}))
	wantEdit(t, db, "war", store.Edit{})
	wantEdit(t, db, "sideline", all)
	must(0, db.SetEdits(map[string]store.Edit{"other": {}}))
	must(0, db.SetEdits(map[string]store.Edit{"half": all}))
	wantEdit(t, db, "other", store.Edit{})

	// A sideline that returns and merges again passes its pin on again.
	sideline.Gone, sideline.Heir = false, ""
	script.Close(1)
	sideline.Join(war)
	script.Close(1)
	wantEdit(t, db, "war", store.Edit{Pinned: true})
}

func TestEditsFollowFolds(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	script := storetest.NewScript(t, db, "news", start)
	thread := func(id string, size int) *lineage.Thread {
		var stories []*storetest.Story
		for i := range size {
			stories = append(stories, script.Story(fmt.Sprint(id, i), id).Report(id, 2))
		}
		return script.Thread(id, id, stories...)
	}
	half, other, sideline, war := thread("half", 2), thread("other", 3), thread("sideline", 1), thread("war", 5)
	script.Close(1)
	all := store.Edit{Pinned: true, Muted: true, Name: "Mine"}
	must(0, db.SetEdits(map[string]store.Edit{"half": all}))
	must(0, db.SetEdits(map[string]store.Edit{"sideline": all}))
	script.MergeThreads(half, other)
	script.MergeThreads(sideline, war)
	script.Close(1)
	wantEdit(t, db, "other", all)
	wantEdit(t, db, "war", store.Edit{Pinned: true})
}
