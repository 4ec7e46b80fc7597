package store_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/store"
)

func TestARestoredBackupCatchesUpToTheSameEvents(t *testing.T) {
	db, _ := storetest.Open(t, storetest.Path(t))
	replay(t, db, newstest.News(3, start, 24), tracker.ReplayOptions{Until: hour(10)})

	// The rest is committed while the backup is half written.
	backup := storetest.Path(t)
	must(0, store.Save(backup, func(file io.Writer) error {
		r, w := io.Pipe()
		go func() { w.CloseWithError(db.Backup(w)) }()
		must(io.CopyN(file, r, 20_000))
		replay(t, db, newstest.News(3, start, 24), tracker.ReplayOptions{})
		_, err := io.Copy(file, r)
		return err
	}))
	wantPrivate(t, backup)

	restored, _ := storetest.Open(t, backup)
	if tallies := must(restored.Check()); tallies[0].Windows != 10 {
		t.Errorf("the backup holds %+v", tallies)
	}
	replay(t, restored, newstest.News(3, start, 24), tracker.ReplayOptions{})
	if storetest.Export(t, restored, store.Events) != storetest.Export(t, db, store.Events) {
		t.Error("the restored database gave other events")
	}
}

func TestSaveLeavesNoBadCopy(t *testing.T) {
	source := filled(t)
	good, dir := must(os.ReadFile(source)), t.TempDir()
	half := func(err error) func(io.Writer) error {
		return func(w io.Writer) error { must(w.Write(good[:50_000])); return err }
	}
	wantError(t, store.Save(filepath.Join(dir, "copy"), half(errors.New("the daemon stopped"))), "the daemon stopped")
	wantError(t, store.Save(filepath.Join(dir, "copy"), half(nil)), "cut short")
	wantError(t, store.Save(filepath.Join(dir, "copy"), func(w io.Writer) error {
		_, err := w.Write(bytes.ReplaceAll(good, []byte(`"specversion"`), []byte(`?specversion"`)))
		return err
	}), "the copy fails its check")
	wantError(t, store.Save(filepath.Join(dir, "absent", "copy"), half(nil)), "cannot make a file in "+filepath.Join(dir, "absent"))
	wantError(t, store.Save(source, half(nil)), "exists")
	if left := must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestWhatAKilledCopyLeftIsRemovedByTheNext(t *testing.T) {
	path := filled(t)
	write(path+".partial-1234", []byte("half a database"))
	write(path+".partial-notes", []byte("somebody's own"))
	must(0, store.Compact(path))
	if left := must(filepath.Glob(path + "?*")); len(left) != 1 || left[0] != path+".partial-notes" {
		t.Errorf("%v is left", left)
	}
}

func TestCompactFreesWhatWasPruned(t *testing.T) {
	path := storetest.Path(t)
	db, done := storetest.Open(t, path)
	articles := newstest.News(1, start, 20)
	articles[0].Labels = []string{string(make([]byte, 4<<20))}
	replay(t, db, articles, tracker.ReplayOptions{})
	prune(db, hour(14))
	want := storetest.Export(t, db, store.Events) + storetest.Export(t, db, store.Articles)
	done()

	before := must(os.Stat(path)).Size()
	must(0, store.Compact(path))
	if after := must(os.Stat(path)).Size(); after > before/2 {
		t.Errorf("it went from %d to %d bytes", before, after)
	}
	wantPrivate(t, path)
	db, _ = storetest.Open(t, path)
	if storetest.Export(t, db, store.Events)+storetest.Export(t, db, store.Articles) != want {
		t.Error("its contents have changed")
	}
}
