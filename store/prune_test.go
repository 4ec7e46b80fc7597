package store_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

func prune(db *store.Store, before time.Time) (steps int) {
	for steps = 1; must(db.Prune("news", before)); {
		steps++
	}
	return steps
}

func TestPruneKeepsRecentHistoryWhole(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	note(db, stream.Batch{Rejects: []stream.Reject{{Origin: "old"}}})
	late := stream.Article{ID: "late", Title: "Late", Published: start, Seen: hour(310)}
	other := stream.Article{ID: "other", Title: "Other", Published: start, Desk: "markets"}
	// The gap outlasts the lineage's memory.
	replay(t, db, slices.Concat(newstest.News(1, start, 30), newstest.News(2, hour(300), 20), []stream.Article{late, other}), tracker.ReplayOptions{})
	note(db, stream.Batch{Rejects: []stream.Reject{{Origin: "new"}}})

	recent := func(d *store.Desk) (topics [][]store.Version) {
		for n := 310; n <= 320; n++ {
			topics = append(topics, d.Topics(hour(n)))
		}
		return topics
	}
	var want [][]store.Version
	var oldTopic string
	view(db, func(_ *store.Tx, d *store.Desk) { want, oldTopic = recent(d), d.Topics(hour(5))[0].ID })

	if steps := prune(db, hour(310).Add(time.Minute)); steps != 3 {
		t.Errorf("it took %d steps, want one for each day with news", steps)
	}
	view(db, func(tx *store.Tx, d *store.Desk) {
		if !reflect.DeepEqual(recent(d), want) {
			t.Error("recent topics have changed")
		}
		if runs := d.Runs(); len(runs) != 1 || !runs[0].From.Equal(hour(310)) {
			t.Errorf("the windows left are %v", runs)
		}
		if old := slices.Collect(d.Items(start, hour(304))); len(old) != 1 || old[0].ID != "late" {
			t.Errorf("%d old articles are left, want only the one that came lately", len(old))
		}
		if _, ok := tx.Topic(oldTopic); ok {
			t.Error("a forgotten topic is left")
		}
		if rejects := slices.Collect(d.Rejects()); len(rejects) != 1 || rejects[0].Origin != "new" {
			t.Errorf("the rejects left are %v", rejects)
		}
		if log := slices.Collect(tx.Events(0)); !slices.ContainsFunc(log, func(e store.Entry) bool { return e.Desk == "markets" }) ||
			slices.ContainsFunc(log, func(e store.Entry) bool { return e.Desk == "news" && e.Time.Before(hour(310)) }) {
			t.Error("want this desk's old events gone, and the other's kept")
		}
	})
}

func TestPruneWaitsForSinks(t *testing.T) {
	db, _ := storetest.Open(t, filled(t))
	first := func() (position uint64) {
		prune(db, hour(9))
		view(db, func(tx *store.Tx, _ *store.Desk) { position = slices.Collect(tx.Events(0))[0].Position })
		return position
	}
	must(0, db.Join(store.Sink{Name: "kafka"}, true))
	must(0, db.Advance("kafka", store.Attempt{Cursor: 2}))
	if got := first(); got != 3 {
		t.Errorf("the log starts at %d, want the first unsent event", got)
	}
	must(0, db.Retire("kafka"))
	if got := first(); got <= 8 {
		t.Errorf("with no sink the log still starts at %d", got)
	}
}
