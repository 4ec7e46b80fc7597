package store_test

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

// stall starts to read what write writes, and stops until finish is called.
func stall(write func(io.Writer) error) (finish func() (string, error)) {
	r, w := io.Pipe()
	go func() { w.CloseWithError(write(w)) }()
	var got strings.Builder
	must(io.CopyN(&got, r, 1))
	return func() (string, error) {
		_, err := io.Copy(&got, r)
		return got.String(), err
	}
}

// wantPagesReused rewrites one record many times, so that the file grows
// only if a transaction keeps the old pages.
func wantPagesReused(t *testing.T, db *store.Store, path string) {
	t.Helper()
	before := must(os.Stat(path)).Size()
	for n := range 50 {
		must(0, db.Refuse(store.Refusal{Sink: "pager", Position: 1, Reason: strings.Repeat("no", 250_000+n)}))
	}
	if grown := must(os.Stat(path)).Size() - before; grown > 4<<20 {
		t.Errorf("the file grew by %d KiB while its reader waited", grown>>10)
	}
}

func TestAStalledExportHoldsNothingAndEndsWhereItBegan(t *testing.T) {
	for _, what := range store.Exports() {
		t.Run(string(what), func(t *testing.T) {
			path := storetest.Path(t)
			db, _ := storetest.Open(t, path)
			grow := func(hours int) {
				replay(t, db, newstest.News(1, start, 60), tracker.ReplayOptions{Until: hour(hours)})
				for range 4 {
					note(db, stream.Batch{Rejects: []stream.Reject{{Record: bytes.Repeat([]byte("junk"), 10_000)}}})
				}
			}
			grow(48)
			want := storetest.Export(t, db, what)

			finish := stall(func(w io.Writer) error { return db.Export(w, what) })
			wantPagesReused(t, db, path)
			grow(60)
			if got, err := finish(); got != want || err != nil {
				t.Errorf("got %d bytes and %v, want the %d that were stored at first", len(got), err, len(want))
			}
		})
	}
}

func TestAStalledBackupIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filled(t)
		db, _ := storetest.Open(t, path)
		finish := stall(db.Backup)
		time.Sleep(time.Minute)
		wantPagesReused(t, db, path)
		_, err := finish()
		wantError(t, err, "the backup was given up")
	})
}

func TestABackupMayStallWhileNobodyWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := must(store.Open(filled(t), store.Read))
		defer db.Close()
		finish := stall(db.Backup)
		time.Sleep(time.Hour)
		if _, err := finish(); err != nil {
			t.Error(err)
		}
	})
}
