package kafka

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/trackerd/trackerd/stream"
)

// wantClock allows for the drift of a few steps.
func (d *desk) wantClock(want time.Time) {
	d.t.Helper()
	if got := d.now(); got.Sub(want) < -2*time.Second || got.Sub(want) >= 3*stepGap {
		d.t.Errorf("the clock is at %v, want %v", got, want)
	}
}

func TestHistoryMovesTheClockToItsNewestArticle(t *testing.T) {
	for _, gap := range []time.Duration{0, time.Minute, 5 * time.Hour, 3 * day} {
		withDesk(t, 3, func(t *testing.T, d *desk) {
			logs := spaced(90, 3, gap)
			slices.Reverse(logs[2])
			d.load(logs...)
			d.run()
			d.wantClock(monday.Add(89 * gap))
			if len(d.articles) != 90 || d.stamped() != nil {
				t.Errorf("gap %v: read %s, and stamped %v", gap, d.ids(), d.stamped())
			}
		})
	}
}

func TestMisdatedRecordsDoNotMoveTime(t *testing.T) {
	for off, count := range map[time.Duration]int{3 * time.Hour: 1, 40 * day: 2, today.Sub(monday): 2, 9000 * day: 200, -40 * day: 200} {
		withDesk(t, 2, func(_ *testing.T, d *desk) {
			wrong := slices.Repeat([]string{article("wrong", monday.Add(off))}, count)
			logs := spaced(60, 2, time.Minute)
			d.load(slices.Insert(logs[0], 10, wrong...), logs[1])
			d.run(func() { d.load(wrong) }) // nor do they add up
			d.wantClock(monday.Add(59 * time.Minute))
		})
	}
}

func TestThreeRecordsBringASparseTopicToThePresent(t *testing.T) {
	withDesk(t, 1, func(_ *testing.T, d *desk) {
		d.load(spaced(10, 1, time.Minute)...)
		d.run()
		for i := range 3 {
			if time.Since(d.clock) < 300*day {
				t.Errorf("%d records moved the clock to %v", i, d.clock)
			}
			time.Sleep(2 * day)
			d.run(func() { d.put("news", 0, fmt.Sprint("live", i)) })
		}
		d.wantClock(time.Now())
		if got := fmt.Sprint(d.stamped()); got != "[live0 live1 live2]" {
			t.Errorf("the arrivals of %s were recorded", got)
		}
	})
}

func TestQuietHistoryMovesAtTheWallsPace(t *testing.T) {
	withDesk(t, 2, func(t *testing.T, d *desk) {
		d.load(spaced(10, 2, time.Minute)...)
		d.run(func() { time.Sleep(5 * time.Minute) }, func() {
			d.wantClock(monday.Add(14 * time.Minute))
			// A partition that cannot be fetched is not quiet.
			d.Fault(fetchFault(1))
			time.Sleep(5 * time.Minute)
		})
		d.wantClock(monday.Add(14 * time.Minute))
	})
}

func TestUndatedHistoryTakesTheDateBeforeIt(t *testing.T) {
	withDesk(t, 2, func(t *testing.T, d *desk) {
		d.load(slices.Insert(spaced(20, 1, time.Minute)[0], 10, article("after", time.Time{})), []string{article("alone", time.Time{})})
		time.Sleep(time.Hour)
		d.run()
		seen := map[string]time.Time{}
		for _, a := range d.articles {
			if !a.Seen.IsZero() {
				seen[a.ID] = a.Seen.Truncate(time.Second)
			}
		}
		if want := map[string]time.Time{"after": monday.Add(9 * time.Minute), "alone": today}; !maps.EqualFunc(seen, want, time.Time.Equal) {
			t.Errorf("seen at %v, want %v", seen, want)
		}
	})
}

func TestCatchUpLastsUntilANewRecord(t *testing.T) {
	withDesk(t, 2, func(t *testing.T, d *desk) {
		d.load(spaced(600, 2, time.Second)...)
		d.run()
		d.run()
		if len(d.articles) != 600 || slices.Contains(d.catchUp, false) || !d.last.CatchUp {
			t.Fatalf("the backlog, or the window that holds its end, would page: %v, %v", d.catchUp, d.last.CatchUp)
		}
		d.Write("news", 1, article("new", d.clock))
		d.run()
		if d.catchUp[600] || d.last.CatchUp {
			t.Error("a new record would not page")
		}
	})
}

func TestALongLeapWaitsForARecordToAgree(t *testing.T) {
	withDesk(t, 1, func(_ *testing.T, d *desk) {
		d.put("news", 0, "a")
		d.run()
		time.Sleep(400 * day)
		d.run(func() {
			d.wantClock(today)
			d.put("news", 0, "b")
		})
		d.wantClock(time.Now())

		time.Sleep(400 * day)
		d.run(func() { time.Sleep(15 * time.Minute) })
		d.wantClock(time.Now())
	})
}

func TestTheOldRecordsOfAnAddedTopicRaiseNoAlert(t *testing.T) {
	withDesk(t, 1, func(t *testing.T, d *desk) {
		d.put("news", 0, "a")
		d.run()
		if err := d.CreateTopic("wire", 1, nil); err != nil {
			t.Fatal(err)
		}
		d.Write("wire", 0, article("old", today.Add(-20*time.Hour)), article("fresh", today))
		d.topics = append(d.topics, "wire")
		d.run()
		d.want("a old fresh")
		if i := slices.IndexFunc(d.articles, func(a stream.Article) bool { return a.Backlog != (a.ID == "old") }); i >= 0 {
			t.Errorf("read %+v", d.articles[i])
		}
	})
}

func TestALiveRecordDatedByItsDayIsAsOldAsItsArrival(t *testing.T) {
	evening := time.Date(2026, 3, 10, 21, 30, 0, 0, time.UTC)
	c := clock{window: day, hop: time.Minute, now: evening.Add(-time.Minute), caughtUp: true}
	a := c.dateArticle(record{Article: stream.Article{Published: evening.Truncate(day), DayOnly: true}, timestamp: evening}, &partition{}, evening)
	if !a.Published.Equal(evening) || !a.Seen.Equal(evening) {
		t.Errorf("it was published at %v, and seen at %v", a.Published, a.Seen)
	}
}
