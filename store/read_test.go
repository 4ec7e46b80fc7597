package store_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

func TestAnArticleKeepsEveryField(t *testing.T) {
	a := stream.Article{
		ID: strings.Repeat("long", 10_000), Published: time.Date(1912, 4, 15, 2, 20, 0, 1, time.UTC), Title: "Заголовок", Body: "a\x00b",
		URL: "https://example.org/a", Source: "example.org", Lang: "ru", Labels: []string{"x", ""},
		Desk: "news", Seen: hour(1), FirstWindow: hour(2), Backlog: true,
	}
	for field, value := range reflect.ValueOf(a).Fields() {
		if value.IsZero() && !slices.Contains([]string{"Windows", "Plain", "DayOnly"}, field.Name) {
			t.Errorf("set %s here, and store it", field.Name)
		}
	}
	db, _ := storetest.Open(t, storetest.Path(t))
	replay(t, db, []stream.Article{a}, tracker.ReplayOptions{})
	view(db, func(_ *store.Tx, d *store.Desk) {
		if got := d.Item(d.Lookup(a.ID)); !reflect.DeepEqual(*got.Article, a) {
			t.Errorf("got %.200v", *got.Article)
		}
		if d.Lookup(a.ID+"er") != 0 || d.Item(2) != nil {
			t.Error("an article was found that was never stored")
		}
		inRange := func(from, to time.Time) int { return len(slices.Collect(d.Items(from, to))) }
		if inRange(a.Published, start) != 1 || inRange(time.Time{}, a.Published) != 0 {
			t.Error("a range of times must hold its start and not its end")
		}
	})
}

func TestEveryPastWindowIsAsItsSnapshot(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	snapshots := filepath.Join(t.TempDir(), "snapshots")
	replay(t, db, newstest.News(2, start, 30), tracker.ReplayOptions{Snapshots: snapshots})
	type topic struct {
		ID       string   `json:"id"`
		Label    string   `json:"label"`
		Articles []string `json:"articles"`
	}
	view(db, func(_ *store.Tx, d *store.Desk) {
		var shown, versions int
		for line := range strings.Lines(string(must(os.ReadFile(snapshots)))) {
			var want struct {
				End    time.Time `json:"end"`
				Topics []topic   `json:"topics"`
			}
			must(0, json.Unmarshal([]byte(line), &want))
			got := []topic{}
			for _, v := range d.Topics(want.End.Add(time.Minute)) {
				var items []*window.Item
				for _, number := range v.Articles {
					items = append(items, d.Item(number))
				}
				got = append(got, topic{v.ID, v.Label, window.IDs(items)})
				shown++
				if v.Since.Equal(want.End) {
					versions++
				}
				if v.Emerged.After(want.End) || !slices.Contains(v.Articles, v.Headline) || len(d.Graph(v.Number, want.End).Links) < 2 {
					t.Errorf("at %v a topic is %+v", want.End, v)
				}
			}
			if !reflect.DeepEqual(got, want.Topics) {
				t.Fatalf("at %v the topics are\n%v, want\n%v", want.End, got, want.Topics)
			}
		}
		if versions == 0 || versions == shown {
			t.Errorf("%d versions were stored for %d appearances, want only the changes", versions, shown)
		}
		if history := slices.Collect(d.History(1)); history[0].Gone || !slices.ContainsFunc(history, func(v store.Version) bool { return v.Gone }) {
			t.Errorf("the first topic's history is %+v, want it to come and go", history)
		}
	})
}

func TestTheLogReadsBothWaysAndByTopic(t *testing.T) {
	db, _ := storetest.Open(t, filled(t))
	view(db, func(tx *store.Tx, _ *store.Desk) {
		all := slices.Collect(tx.Events(0))
		back := slices.Collect(tx.EventsBefore(tx.LastPosition()))
		slices.Reverse(back)
		if !reflect.DeepEqual(back, all[:len(all)-1]) || !reflect.DeepEqual(slices.Collect(tx.Events(3)), all[3:]) {
			t.Error("the log differs with where it is read from")
		}
		id := all[slices.IndexFunc(all, func(e store.Entry) bool { return e.Type == lineage.Emerged })].Subject
		if got := slices.Collect(tx.TopicEvents(id)); !reflect.DeepEqual(got, slices.DeleteFunc(all, func(e store.Entry) bool { return e.Subject != id })) {
			t.Errorf("topic %s has %d events", id, len(got))
		}
	})
}

func TestAnAbsorbedIDResolvesToItsLastHeir(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	_, journal, err := db.Resume(settings("news"))
	closed := store.Closed{Slice: window.Slice{End: start}, Outcome: lineage.Outcome{State: lineage.State{End: start, Topics: 5}}}
	for i, family := range [][2]string{{"a", "b"}, {"b", "c"}, {"c", ""}, {"x", "y"}, {"y", "x"}} {
		identity := lineage.Identity{Number: uint64(i + 1), ID: family[0], Heir: family[1]}
		closed.Outcome.Topics = append(closed.Outcome.Topics, &lineage.Topic{Identity: identity})
	}
	must(journal, err).Close(closed)
	must(0, db.Commit(journal))
	view(db, func(tx *store.Tx, _ *store.Desk) {
		for id, want := range map[string]string{"a": "c", "c": "c", "x": "y", "unknown": ""} {
			if got, ok := tx.Resolve(id); got.ID != want || ok != (want != "") {
				t.Errorf("%s resolves to %q, want %q", id, got.ID, want)
			}
		}
	})
}

func TestSourcesResumeFromTheirLastPositions(t *testing.T) {
	db, _ := storetest.Open(t, filled(t))
	changed := db.Changed()
	note(db, stream.Batch{
		Feeds: []stream.FeedState{{Key: "feed", ETag: `"8"`}}, Offsets: []stream.Offset{{Topic: "news", Partition: 0, Next: 5}},
		Rejects: []stream.Reject{{Origin: "news/0@4", Reason: "binary", Record: []byte{0xff}}},
	})
	<-changed
	view(db, func(_ *store.Tx, d *store.Desk) {
		if feeds := d.Feeds(); len(feeds) != 1 || feeds[0].ETag != `"8"` {
			t.Errorf("the feeds are %v", feeds)
		}
		if offsets := d.Offsets(); len(offsets) != 2 || offsets[0].Next != 5 || offsets[1].Next != 1042 {
			t.Errorf("the offsets are %v", offsets)
		}
	})
	const want = `{"desk":"news","origin":"news/2@1041","reason":"not JSON","record":"{not json"}
{"desk":"news","origin":"news/0@4","reason":"binary","record_base64":"/w=="}
`
	if got := storetest.Export(t, db, store.Rejects); got != want {
		t.Errorf("the rejects are\n%s", got)
	}
}
