package store_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// At a hop of a minute, most windows of this news are quiet, and few are stored whole.
func TestEveryWindowReadsBackAsItClosed(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	var events bytes.Buffer
	snapshots := filepath.Join(t.TempDir(), "snapshots")
	minutely := func(desk string) lineage.Settings {
		s := settings(desk)
		s.Window.Hop = time.Minute
		return s
	}
	for _, until := range []time.Time{hour(4), hour(20)} { // with a restart
		events.Reset()
		must(0, tracker.Replay(t.Context(), newstest.Each(newstest.News(1, start, 10)), tracker.ReplayOptions{
			Settings: minutely, Events: &events, Store: db, Snapshots: snapshots, Until: until,
		}))
	}
	articles := map[time.Time]int{}
	for line := range bytes.Lines(events.Bytes()) {
		var e lineage.Event
		must(0, json.Unmarshal(line, &e))
		if e.Type == lineage.WindowClosed {
			articles[e.Time] = e.Data.Window.Articles
		}
	}
	type topic struct {
		ID       string   `json:"id"`
		Articles []string `json:"articles"`
	}
	for _, cut := range []time.Time{start, hour(7).Add(13 * time.Minute)} {
		prune(db, cut)
		windows, topics := 0, 0
		view(db, func(_ *store.Tx, d *store.Desk) {
			for line := range bytes.Lines(must(os.ReadFile(snapshots))) {
				var want struct {
					End    time.Time `json:"end"`
					Topics []topic   `json:"topics"`
				}
				must(0, json.Unmarshal(line, &want))
				w, ok := d.Window(want.End.Add(time.Second))
				if ok == want.End.Before(cut) {
					t.Fatalf("with a cut at %v, the window at %v is there: %v", cut, want.End, ok)
				}
				if !ok {
					continue
				}
				windows, topics = windows+1, topics+len(w.Topics)
				same := func(got store.Count, want topic) bool {
					identity, _ := d.Identity(got.Number)
					return identity.ID == want.ID && got.Articles == len(want.Articles)
				}
				if !w.End.Equal(want.End) || w.Articles != articles[want.End] || !slices.EqualFunc(w.Topics, want.Topics, same) {
					t.Fatalf("got %v, want %v of %d articles", w, want, articles[want.End])
				}
			}
			if listed := len(slices.Collect(d.Windows(start, hour(20)))); listed != windows || topics == 0 {
				t.Errorf("%d windows are listed, of %d with %d topics", listed, windows, topics)
			}
		})
		if got := must(db.Check())[0].Windows; got != windows {
			t.Errorf("a check counts %d windows, want %d", got, windows)
		}
	}
}
