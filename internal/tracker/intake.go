package tracker

import (
	"cmp"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// take journals a batch, without the articles whose ids are known.
func (t *Tracker) take(b stream.Batch) error {
	if t.wall != nil {
		t.wall.observe(b)
	} else if t.feedsWait() {
		b = t.beforeFeeds(b)
	}
	var late []*stream.Article
	err := t.db.View(func(tx *store.Tx) error {
		stored := tx.Desk(t.name)
		for _, a := range b.Articles { // a copy, since the source keeps its own
			if t.journaled[a.ID] != nil || stored.Lookup(a.ID) != 0 {
				t.status.Duplicates++
				t.preferEarlier(stored, &a, b)
				continue
			}
			t.setTimes(&a, b)
			if a.Published.IsZero() {
				b.Rejects = append(slices.Clip(b.Rejects), stream.Reject{Origin: a.ID, Reason: "it has no date", Record: []byte(a.Title + "\n" + a.Body)})
				continue
			}
			t.journaled[a.ID] = t.accept(&window.Item{Article: &a})
			t.status.Accepted++
			if t.tooLate(&a) {
				late = append(late, &a)
			}
		}
		return nil
	})
	if fromKafka(b) { // feeds list old items as a matter of course
		t.warnOfLate(late)
	}
	t.journal.RecordBatch(b)
	t.status.Rejected += uint64(len(b.Rejects))
	t.sourceClock = times.Later(t.sourceClock, b.Clock)
	t.catchUp = b.CatchUp
	t.dirty = true
	return err
}

func fromKafka(b stream.Batch) bool { return len(b.Offsets) > 0 }

// setTimes sets the times that the desk's clock decides.
func (t *Tracker) setTimes(a *stream.Article, b stream.Batch) {
	if t.wall != nil {
		// Of a catch-up, only what its source has just seen arrive is news.
		missed := b.CatchUp && t.wall.now().Sub(a.Seen).Abs() > time.Minute
		t.wall.setArrival(a, t.end)
		a.Backlog = a.Backlog || missed
		if fromKafka(b) && !a.Backlog {
			a.FirstWindow = time.Time{} // not even after downtime does it join a window from before it came
		}
		return
	}
	if a.Available().IsZero() || a.Available().Before(t.end) {
		a.Seen = times.Later(t.sourceClock, t.end)
	}
	a.Published = cmp.Or(a.Published, a.Seen)
}

// preferEarlier lets a repeat replace a later version that no window has taken.
// A backlog is read in any order, and a replay would keep the earliest.
func (t *Tracker) preferEarlier(stored *store.Desk, a *stream.Article, b stream.Batch) {
	if t.wall != nil {
		return
	}
	known := t.journaled[a.ID]
	if known == nil {
		known = stored.Item(stored.Lookup(a.ID))
	}
	t.setTimes(a, b)
	if known.FirstWindow.After(t.end) && !a.Published.IsZero() && a.Available().Before(known.Available()) {
		t.place(a)
		t.journal.Replace(known, a)
		t.journaled[a.ID] = known
	}
}

// warnOfLate logs, at most once a minute, that articles will be in no window.
func (t *Tracker) warnOfLate(late []*stream.Article) {
	if len(late) == 0 || time.Since(t.lateWarned) < time.Minute {
		return
	}
	t.lateWarned = time.Now()
	t.log.Warn("articles came too late for any window: they are stored, but not clustered; to load history, use a new database",
		zap.Int("articles", len(late)), zap.String("first", late[0].ID), zap.Time("published", late[0].Published),
		zap.Time("window_start", late[0].FirstWindow.Add(-t.Length)))
}
