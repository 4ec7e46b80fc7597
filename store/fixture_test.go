package store_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

var start = time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)

func hour(n int) time.Time { return start.Add(time.Duration(n) * time.Hour) }

func settings(desk string) lineage.Settings {
	s := window.Defaults()
	s.Length, s.Hop = 6*time.Hour, time.Hour
	return lineage.Settings{Desk: desk, Window: s}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func replay(t testing.TB, db *store.Store, articles []stream.Article, o tracker.ReplayOptions) {
	t.Helper()
	o.Settings, o.Events, o.Store = settings, io.Discard, db
	if err := tracker.Replay(t.Context(), newstest.Each(articles), o); err != nil {
		t.Fatal(err)
	}
}

// note commits a batch's positions and rejects to the news desk.
func note(db *store.Store, b stream.Batch) {
	_, journal, err := db.Resume(settings("news"))
	must(journal, err).RecordBatch(b)
	must(0, db.Commit(journal))
}

// filled returns a closed database with 12 hours of news, the last of them
// still waiting, and a source of each kind.
func filled(t *testing.T) (path string) {
	path = storetest.Path(t)
	db, done := storetest.Open(t, path)
	defer done()
	replay(t, db, newstest.News(1, start, 12), tracker.ReplayOptions{Until: hour(11)})
	note(db, stream.Batch{
		Feeds:   []stream.FeedState{{Key: "feed", URL: "https://outlet1.example/rss", ETag: `"7"`, LastSuccess: hour(11)}},
		Offsets: []stream.Offset{{Topic: "news", Partition: 2, Next: 1042}},
		Rejects: []stream.Reject{{Origin: "news/2@1041", Reason: "not JSON", Record: []byte("{not json")}},
	})
	return path
}

func view(db *store.Store, read func(*store.Tx, *store.Desk)) {
	must(0, db.View(func(tx *store.Tx) error {
		read(tx, tx.Desk("news"))
		return nil
	}))
}

// tamper edits a closed database behind the store's back.
func tamper(path string, edit func(*bolt.Tx) error) {
	db := must(bolt.Open(path, 0o600, nil))
	must(0, db.Update(edit))
	must(0, db.Close())
}
