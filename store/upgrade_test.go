package store_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	bolt "go.etcd.io/bbolt"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// format1 returns a file that a released trackerd wrote, and what it read there.
func format1(t *testing.T) (path, contents string) {
	path = storetest.Path(t)
	write(path, gunzip("testdata/format1.db.gz"))
	return path, string(gunzip("testdata/format1.jsonl.gz"))
}

func wantFormat1Contents(t *testing.T, db *store.Store, contents string) {
	t.Helper()
	want := func(what, text string) {
		t.Helper()
		if text == "" || !strings.Contains(contents, text) {
			t.Errorf("its %s are not as they were: %.300s", what, text)
		}
	}
	line := func(value any) string {
		return "\n" + string(must(json.Marshal(value, json.OmitZeroStructFields(true), json.Deterministic(true)))) + "\n"
	}
	var exports string
	for _, what := range store.Exports() {
		exports += storetest.Export(t, db, what)
	}
	want("exports", exports+`{"end":`)
	want("sinks", line(must(db.Sinks())))
	view(db, func(tx *store.Tx, d *store.Desk) {
		counted := 0
		for _, p := range tx.Publishers().All() {
			counted += p.Articles
		}
		if counted != int(d.Accepted) {
			t.Errorf("its publishers have %d of its %d articles", counted, d.Accepted)
		}
		want("offsets", line(d.Offsets()))
		want("edits", line(tx.Edits()))
		want("windows", line(slices.Collect(d.Windows(start, d.State.End))))
		for number := uint64(1); number <= d.State.Topics; number++ {
			want("graphs", line(d.Graph(number, d.State.End)))
			var held, members []uint64
			for v := range d.History(number) {
				held = append(held, v.Articles...)
				if !v.Gone && (v.Started.IsZero() || d.Item(v.First) == nil || d.AtPeak(v).Since != v.Peak) {
					t.Errorf("a version lacks its start or its peak: %+v", v)
				}
				v.Started, v.Peak, v.First, v.Terms = time.Time{}, time.Time{}, 0, nil
				want("versions", strings.Trim(line(v), "}\n"))
			}
			for _, m := range d.Members(number, d.State.End) {
				members = append(members, m.Article)
			}
			slices.Sort(held)
			slices.Sort(members)
			if !slices.Equal(slices.Compact(held), members) {
				t.Errorf("topic %d lists the members %v", number, members)
			}
		}
	})
}

func TestFormat1IsUpgradedWhole(t *testing.T) {
	path, contents := format1(t)
	write(path+".partial-123", []byte("what a killed upgrade left"))
	db, _ := storetest.Open(t, path)
	wantFormat1Contents(t, db, contents)
	if files := must(os.ReadDir(filepath.Dir(path))); len(files) != 1 {
		t.Errorf("it left %v", files)
	}
	view(db, func(_ *store.Tx, d *store.Desk) {
		if feed := d.Feeds()[0]; feed.URL != "https://outlet1.example" || feed.ETag != `"7"` || feed.LastRead.IsZero() {
			t.Errorf("the feed is %+v", feed)
		}
	})
}

func TestRunningStoriesOutlastAnUpgrade(t *testing.T) {
	path, _ := format1(t)
	db, _ := storetest.Open(t, path)
	var before []store.Version
	var last uint64
	view(db, func(tx *store.Tx, d *store.Desk) { before, last = d.Topics(hour(11)), tx.LastPosition() })
	replay(t, db, newstest.News(1, start, 12), tracker.ReplayOptions{Until: hour(12)})
	view(db, func(tx *store.Tx, d *store.Desk) {
		announced := 0
		for _, old := range slices.DeleteFunc(before, func(v store.Version) bool { return v.Emerged.IsZero() }) {
			now, _ := d.Version(old.Number, hour(12))
			if !d.Left(old.Number, hour(12)).IsZero() && d.Item(slices.Max(old.Articles)).Published.After(hour(7)) {
				t.Errorf("the story %s has lost its id", old.ID)
			}
			if now.Thread != 0 {
				announced++
			}
			for entry := range tx.Events(last) {
				e := must(entry.Event())
				if slices.Contains(lineage.Alerts(), e.Type) && slices.Contains(old.Articles, d.Lookup(e.Data.Earliest.ID)) {
					t.Errorf("the story %s alerts again: %s", old.ID, entry.JSON)
				}
			}
		}
		if announced < 2 {
			t.Errorf("%d announced stories have a thread", announced)
		}
	})
}

func TestGrowthThatAHookHasYetToHearOfIsLoggedAfterAnUpgrade(t *testing.T) {
	growth := func(cursor string) (events int) {
		path, _ := format1(t)
		tamper(path, func(tx *bolt.Tx) error {
			return tx.Bucket([]byte("sinks")).Put([]byte("\x04chat"), []byte(`{"sink":{"name":"chat","kind":"slack","cursor":`+cursor+`}}`))
		})
		db, _ := storetest.Open(t, path)
		replay(t, db, newstest.News(1, start, 12), tracker.ReplayOptions{Until: hour(13)})
		return strings.Count(storetest.Export(t, db, store.Events), "at its height")
	}
	if behind, current := growth("1"), growth("16"); behind == 0 || current > 0 {
		t.Errorf("there are %d such events for a hook that was behind, and %d for one that was not", behind, current)
	}
}

func TestReadingFormat1LeavesItAsItIs(t *testing.T) {
	path, contents := format1(t)
	original, temp := must(os.ReadFile(path)), t.TempDir()
	t.Setenv("TMPDIR", temp)
	db := must(store.Open(path, store.Read))
	wantFormat1Contents(t, db, contents)
	var backup bytes.Buffer
	must(0, db.Backup(&backup))
	must(0, db.Close())
	if !bytes.Equal(must(os.ReadFile(path)), original) || !bytes.Contains(backup.Bytes(), []byte(`{"format":1}`)) || len(must(os.ReadDir(temp))) > 0 {
		t.Error("the file or its backup has changed format, or the copy was left")
	}
}

func TestADamagedFileIsNotUpgraded(t *testing.T) {
	path, _ := format1(t)
	tamper(path, func(tx *bolt.Tx) error {
		return tx.Bucket([]byte("desks")).Bucket([]byte("news")).Bucket([]byte("streams")).Put([]byte("12345678"), []byte("{"))
	})
	original := must(os.ReadFile(path))
	_, err := store.Open(path, store.Write)
	wantError(t, err, "was not upgraded")
	if files := must(os.ReadDir(filepath.Dir(path))); len(files) != 1 || !bytes.Equal(must(os.ReadFile(path)), original) {
		t.Errorf("it changed the file, or left %v", files)
	}
}
