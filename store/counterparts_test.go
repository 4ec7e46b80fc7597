package store_test

import (
	"slices"
	"testing"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/store"
)

func TestCounterpartsNameEachOtherAndShareAThreadInEveryWindow(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	replay(t, db, newstest.Languages(start, 40, "en", "pl", "ru"), tracker.ReplayOptions{})
	view(db, func(_ *store.Tx, d *store.Desk) {
		links, moves := 0, 0
		for end := range 40 {
			topics := d.Topics(hour(end))
			for _, v := range topics {
				for _, number := range v.Counterparts {
					at := slices.IndexFunc(topics, func(other store.Version) bool { return other.Number == number })
					if at < 0 || topics[at].Lang == v.Lang || topics[at].Thread != v.Thread || !slices.Contains(topics[at].Counterparts, v.Number) {
						t.Fatalf("at hour %d, topic %d has the counterpart %d", end, v.Number, number)
					}
					links++
				}
				// It is listed in its thread, and not in one that it has left.
				own, _ := d.ThreadAt(v.Thread, hour(end))
				for past := range d.History(v.Number) {
					thread, ok := d.ThreadAt(past.Thread, hour(end))
					if !ok {
						continue
					}
					listed := slices.ContainsFunc(thread.Stories(), func(s store.Version) bool { return s.Number == v.Number })
					if listed != (thread.ID == own.ID) {
						t.Fatalf("at hour %d, topic %d is in thread %d, and thread %d lists it: %v", end, v.Number, own.Number, thread.Number, listed)
					}
					if !listed && past.Since.Before(hour(end)) {
						moves++
					}
				}
			}
		}
		if links < 100 || moves == 0 {
			t.Errorf("there were %d links and %d moves", links, moves)
		}
	})
}
