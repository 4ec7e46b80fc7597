package kafka

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/stream"
)

var (
	monday = time.Date(1999, 3, 1, 0, 0, 0, 0, time.UTC)
	today  = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) // as in a synctest bubble
)

const day = 24 * time.Hour

func article(id string, published time.Time) string {
	if published.IsZero() {
		return fmt.Sprintf(`{"id":%q,"title":"Undated"}`, id)
	}
	return fmt.Sprintf(`{"id":%q,"title":"Dated","published":%q}`, id, published.Format(time.RFC3339))
}

// A ledger keeps what a tracker would.
type ledger struct {
	articles []stream.Article
	rejects  []stream.Reject
	offsets  []stream.Offset
	clock    time.Time
	catchUp  []bool // for each article
	last     stream.Batch
}

func (l *ledger) add(t testing.TB, b stream.Batch) {
	t.Helper()
	if b.Clock.Before(l.clock) {
		t.Errorf("the clock went back from %v to %v", l.clock, b.Clock)
	}
	for _, a := range b.Articles {
		if a.Available().Before(l.clock) {
			t.Errorf("article %s is available at %v, behind the clock at %v", a.ID, a.Available(), l.clock)
		}
		l.catchUp = append(l.catchUp, b.CatchUp)
	}
	l.articles, l.rejects = append(l.articles, b.Articles...), append(l.rejects, b.Rejects...)
	for _, o := range b.Offsets {
		l.offsets = append(slices.DeleteFunc(l.offsets, func(old stream.Offset) bool {
			return old.Topic == o.Topic && old.Partition == o.Partition
		}), o)
	}
	l.clock, l.last = b.Clock, b
}

func (l *ledger) ids() string {
	var ids []string
	for _, a := range l.articles {
		ids = append(ids, a.ID)
	}
	return strings.Join(ids, " ")
}

func (l *ledger) late() (ids []string) {
	for _, a := range l.articles {
		if !a.Seen.IsZero() {
			ids = append(ids, a.ID)
		}
	}
	return ids
}

// A rig drives a merger over logs in memory. Record n of a log is stamped n
// minutes after monday.
type rig struct {
	ledger
	t      *testing.T
	logs   [][]string
	merger merger
	wall   time.Time
}

func newRig(t *testing.T, logs ...[]string) *rig {
	r := &rig{t: t, logs: logs, wall: today}
	for n, log := range logs {
		r.offsets = append(r.offsets, stream.Offset{Topic: "news", Partition: n, Live: int64(len(log))})
	}
	r.restart()
	return r
}

func (r *rig) restart() {
	r.merger = merger{clock: clock{now: r.clock}}
	for _, o := range r.offsets {
		p, err := newPartition(o, stream.Fields{})
		if err != nil {
			r.t.Fatal(err)
		}
		r.merger.add(p)
	}
}

// round fetches up to limit records for each partition; a limit of 0 is a failure.
func (r *rig) round(limit func() int) {
	for n, p := range r.merger.partitions {
		count := limit()
		if count == 0 || !p.hungry() {
			continue
		}
		log := r.logs[n][p.fetched:]
		for _, value := range log[:min(count, len(log))] {
			stamp := monday.Add(time.Duration(p.fetched) * time.Minute)
			p.push(p.decode(p.fetched, stamp, []byte(value), arrival{r.merger.round, r.wall}))
			p.fetched++
		}
		p.atEnd = count >= len(log)
	}
	r.add(r.t, r.merger.batch(r.wall))
}

func (r *rig) drain() *rig {
	for range 50 {
		r.round(func() int { return 100 })
	}
	return r
}

func (r *rig) wait(d time.Duration) {
	r.wall = r.wall.Add(d)
	r.drain()
}

func (r *rig) write(partition int, values ...string) {
	r.logs[partition] = append(r.logs[partition], values...)
	r.drain()
}

func (r *rig) wantClock(want time.Time) {
	r.t.Helper()
	if !r.clock.Equal(want) {
		r.t.Fatalf("the clock is at %v, want %v", r.clock, want)
	}
}

// spaced deals n articles in time order to the given number of logs.
func spaced(n, partitions int, gap time.Duration) [][]string {
	logs := make([][]string, partitions)
	for i := range n {
		logs[i%partitions] = append(logs[i%partitions], article(fmt.Sprint(i), monday.Add(time.Duration(i)*gap)))
	}
	return logs
}

func TestOrderedPartitionsMergeAsASortedFile(t *testing.T) {
	for _, gap := range []time.Duration{0, time.Second, 5 * time.Hour, 3 * day} {
		r := newRig(t, spaced(90, 3, gap)...).drain()
		if len(r.articles) != 90 || !slices.IsSortedFunc(r.articles, func(a, b stream.Article) int { return a.Published.Compare(b.Published) }) {
			t.Errorf("gap %v: merged %s", gap, r.ids())
		}
		if late := r.late(); late != nil {
			t.Errorf("gap %v: %v were late", gap, late)
		}
		r.wantClock(monday.Add(89 * gap))
		r.write(0, article("wrong", today))
		r.wantClock(monday.Add(89 * gap))
	}
}

func TestFetchSizesFailuresAndRestartsChangeNothing(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		logs := make([][]string, 1+random.IntN(4))
		at := monday
		for i := range random.IntN(700) {
			at = at.Add([]time.Duration{0, time.Minute, time.Minute, 3 * time.Hour}[random.IntN(4)])
			published := []time.Time{{}, at.Add(-9 * day), at.Add(-time.Minute), at.Add(90 * day), today.Add(day), at}[min(random.IntN(30), 5)]
			value := article(fmt.Sprint(i), published)
			if random.IntN(40) == 0 {
				value = "{not json"
			}
			n := random.IntN(len(logs))
			logs[n] = append(logs[n], value)
		}
		want, got := newRig(t, logs...).drain(), newRig(t, logs...)
		for range 60 {
			if got.round(func() int { return random.IntN(50) }); random.IntN(8) == 0 {
				got.restart()
			}
		}
		got.drain()
		if !reflect.DeepEqual(got.articles, want.articles) || !reflect.DeepEqual(got.rejects, want.rejects) || !got.clock.Equal(want.clock) {
			t.Fatalf("seed %d: merged\n%s to %v, want\n%s to %v", seed, got.ids(), got.clock, want.ids(), want.clock)
		}
	}
}

func TestMisdatedRecordsNeitherMoveTimeNorBlock(t *testing.T) {
	for _, off := range []time.Duration{30 * time.Minute, 40 * day, 9000 * day, -40 * day} {
		for _, at := range []int{0, 10, 27} {
			for _, count := range []int{1, 2} {
				logs := spaced(60, 2, time.Minute)
				wrong := article("wrong", monday.Add(time.Duration(2*at)*time.Minute+off))
				logs[0] = slices.Insert(logs[0], at, slices.Repeat([]string{wrong}, count)...)
				r := newRig(t, logs...).drain()
				late := slices.DeleteFunc(r.late(), func(id string) bool { return id == "wrong" })
				if len(r.articles) != 60+count || len(late) > 0 || !r.clock.Equal(monday.Add(59*time.Minute)) {
					t.Errorf("%d off by %v at %d: %d articles, %v late, clock %v", count, off, at, len(r.articles), late, r.clock)
				}
			}
		}
	}
}

func TestALongJumpNeedsSeveralRecords(t *testing.T) {
	r := newRig(t, spaced(10, 2, time.Minute)...).drain()
	r.write(0, article("wrong", today))
	r.wantClock(monday.Add(9 * time.Minute))
	r.write(0, article("next", monday.Add(10*time.Minute)))

	r.write(0, article("a", today))
	r.write(1, article("b", today))
	r.wantClock(monday.Add(10 * time.Minute))
	r.write(0, article("c", today))
	r.wantClock(today)
	if len(r.articles) != 15 || r.late() != nil {
		t.Errorf("merged %s, of which %v late", r.ids(), r.late())
	}
}

func TestNoRunOfFutureDatesMovesTime(t *testing.T) {
	logs := spaced(10, 1, time.Minute)
	logs[0] = slices.Insert(logs[0], 5, slices.Repeat([]string{article("wrong", today.Add(day))}, 200)...)
	newRig(t, logs...).drain().wantClock(monday.Add(9 * time.Minute))
}

func TestASparseLiveTopicCatchesUpWithThePresent(t *testing.T) {
	r := newRig(t, spaced(10, 1, time.Minute)...).drain()
	for i := range witnesses {
		r.wait(5 * time.Hour)
		r.write(0, article(fmt.Sprint("live", i), r.wall))
	}
	r.wantClock(r.wall)
}

func TestQuietTimeMovesAtTheWallsPace(t *testing.T) {
	r := newRig(t, spaced(10, 2, time.Minute)...).drain()
	r.wait(time.Hour)
	r.wantClock(monday.Add(69 * time.Minute))

	// A partition that cannot be fetched is not quiet.
	r.wall = r.wall.Add(time.Hour)
	limit := 0
	r.round(func() int { limit++; return limit - 1 })
	r.wait(time.Hour)
	r.wantClock(monday.Add(69 * time.Minute))

	// Records that are all late do not stop time.
	for range 10 {
		r.logs[0] = append(r.logs[0], article("late", monday))
		r.wall = r.wall.Add(time.Minute)
		r.round(func() int { return 100 })
	}
	r.wantClock(monday.Add(79 * time.Minute))
}

func TestLateAndUndatedArticlesArriveOnTheClock(t *testing.T) {
	logs := spaced(20, 1, time.Minute)
	logs[0] = slices.Insert(logs[0], 10, article("late", monday), article("undated", time.Time{}))
	logs[0] = slices.Insert(logs[0], 0, article("first", time.Time{}))
	seen := map[string]time.Duration{}
	for _, a := range newRig(t, logs...).drain().articles {
		if !a.Seen.IsZero() {
			seen[a.ID] = a.Seen.Sub(monday)
		}
	}
	if want := map[string]time.Duration{"first": 0, "late": 9 * time.Minute, "undated": 9 * time.Minute}; !reflect.DeepEqual(seen, want) {
		t.Errorf("seen at %v, want %v", seen, want)
	}
}

func TestAPartitionWithNoDatesUsesKafkasTimestamps(t *testing.T) {
	r := newRig(t, slices.Repeat([]string{article("undated", time.Time{})}, 200)).drain()
	for i, a := range r.articles {
		if want := monday.Add(time.Duration(i) * time.Minute); !a.Seen.Equal(want) {
			t.Fatalf("article %d was seen at %v, want %v", i, a.Seen, want)
		}
	}
	r.wantClock(monday.Add(199 * time.Minute))
}

func TestAWriteBetweenTwoFetchesIsNotLate(t *testing.T) {
	r := newRig(t, spaced(2, 2, time.Minute)...).drain()
	fetches := 0
	r.round(func() int {
		if fetches++; fetches == 2 {
			r.logs[0] = append(r.logs[0], article("a", monday.Add(2*time.Minute)))
			r.logs[1] = append(r.logs[1], article("b", monday.Add(3*time.Minute)))
		}
		return 100
	})
	if r.drain(); r.ids() != "0 1 a b" || r.late() != nil {
		t.Errorf("merged %s, of which %v late", r.ids(), r.late())
	}
}

func TestCatchUpLastsUntilALiveRecord(t *testing.T) {
	r := newRig(t, spaced(600, 2, time.Second)...)
	r.round(func() int { return 100 })
	r.restart()
	r.drain().wait(time.Hour)
	if len(r.articles) != 600 || slices.Contains(r.catchUp, false) || !r.last.CatchUp {
		t.Fatalf("the backlog, or the window that holds its end, would page: %v, %v", r.catchUp, r.last.CatchUp)
	}
	r.restart()
	r.write(1, article("live", r.clock))
	if r.catchUp[600] || r.last.CatchUp {
		t.Error("a live record would not page")
	}
}

func TestQueuesAreBoundedWhileAPartitionIsDown(t *testing.T) {
	r := newRig(t, spaced(20_000, 2, time.Second)...)
	for n := 0; n < 400; {
		r.round(func() int { n++; return n % 2 * 100 })
	}
	if held := r.merger.partitions[0].bytes; len(r.articles) > 0 || held > fetchBytes*11/10 {
		t.Errorf("%d articles were merged, and %d bytes are held", len(r.articles), held)
	}
}
