package store_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"
	"testing/synctest"

	bolt "go.etcd.io/bbolt"

	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/store"
)

func write(path string, data []byte) { must(0, os.WriteFile(path, data, 0o600)) }

func TestRefusedFilesAreLeftAlone(t *testing.T) {
	good := must(os.ReadFile(filled(t)))
	edited := func(edit func(*bolt.Tx) error) func(string) {
		return func(path string) { write(path, good); tamper(path, edit) }
	}
	for want, spoil := range map[string]func(path string){
		"is not a trackerd database": func(path string) { write(path, bytes.Repeat([]byte(`{"title":"An article"}`+"\n"), 999)) },
		"cut short":                  func(path string) { write(path, good[:100_000]) },
		"has format 99": edited(func(tx *bolt.Tx) error {
			return tx.Bucket([]byte("meta")).Put([]byte("file"), []byte(`{"format":99}`))
		}),
		"another program's":        edited(func(tx *bolt.Tx) error { return tx.DeleteBucket([]byte("meta")) }),
		"the demo's invented news": func(path string) { must(0, must(store.Open(path, store.Demo)).Close()) },
	} {
		path := storetest.Path(t)
		spoil(path)
		before := must(os.ReadFile(path))
		_, err := store.Open(path, store.Write)
		wantError(t, err, want)
		wantError(t, err, path)
		if !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Errorf("%s: the file was changed", want)
		}
	}
}

func TestModes(t *testing.T) {
	_, err := store.Open(filled(t), store.Demo)
	wantError(t, err, "holds real news")
	_, err = store.Open(t.TempDir(), store.Write)
	wantError(t, err, "is a folder")

	path := storetest.Path(t)
	_, err = store.Open(path, store.Read)
	wantError(t, err, "there is no database here")
	for _, mode := range []store.Mode{store.Demo, store.Demo, store.Read} {
		must(0, must(store.Open(path, mode)).Close())
	}
}

func TestAWriterHasTheFileAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := storetest.Path(t)
		storetest.Open(t, path)
		for _, mode := range []store.Mode{store.Read, store.Write} {
			if _, err := store.Open(path, mode); !errors.Is(err, store.ErrLocked) {
				t.Errorf("mode %d got %v", mode, err)
			}
		}
		if err := store.Compact(path); !errors.Is(err, store.ErrLocked) {
			t.Errorf("compaction got %v", err)
		}
	})
}

func wantPrivate(t *testing.T, path string) {
	t.Helper()
	if mode := must(os.Stat(path)).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("%s has mode %v", path, mode)
	}
}

func TestNewFilesArePrivate(t *testing.T) {
	touched := storetest.Path(t)
	must(0, os.WriteFile(touched, nil, 0o644))
	for _, path := range []string{storetest.Path(t), touched} {
		storetest.Open(t, path)
		wantPrivate(t, path)
	}
}

func TestAFileCutAnywhereIsRefused(t *testing.T) {
	source, path := filled(t), storetest.Path(t)
	db, _ := storetest.Open(t, source)
	var whole bytes.Buffer // a backup has no slack at its end
	must(0, db.Backup(&whole))
	for size := 1; size < whole.Len(); size += 1 + size/3 {
		write(path, whole.Bytes()[:size])
		_, err := store.Open(path, store.Write)
		wantError(t, err, "backup")
	}
}

func TestADamagedPageIsAnErrorAndNoCrash(t *testing.T) {
	source, path := filled(t), storetest.Path(t)
	must(0, store.Compact(source)) // so that nearly every page is in use
	good, dice, size := must(os.ReadFile(source)), rand.NewChaCha8([32]byte{}), os.Getpagesize()
	for name, spoil := range map[string]func(page []byte){
		"zeroed":      func(page []byte) { clear(page) },
		"overwritten": func(page []byte) { must(dice.Read(page)) },
		"endless":     func(page []byte) { page[15] |= 0x40 }, // in its count of overflow pages
	} {
		var found int
		for at := 2 * size; at < len(bytes.TrimRight(good, "\x00")); at += 2 * size {
			bad := bytes.Clone(good)
			spoil(bad[at : at+size])
			write(path, bad)
			if err := readAll(path); errors.Is(err, store.ErrDamaged) {
				found++
				if err := store.Compact(path); !errors.Is(err, store.ErrDamaged) {
					t.Errorf("%s page %d: compacting gave %v", name, at/size, err)
				}
			} else if err != nil {
				t.Errorf("%s page %d: %v", name, at/size, err)
			}
		}
		if found == 0 {
			t.Errorf("no %s page was found", name)
		}
	}
}

func readAll(path string) error {
	db, err := store.Open(path, store.Read)
	if err != nil {
		return err
	}
	_, err = db.Check()
	return errors.Join(err, db.Export(io.Discard, store.Events), db.Export(io.Discard, store.Articles), db.Close())
}

func TestACallersBugIsNotCalledDamage(t *testing.T) {
	db, _ := storetest.Open(t, filled(t))
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("the panic was lost")
		}
	}()
	view(db, func(_ *store.Tx, d *store.Desk) {
		for range d.Articles(0) {
			t.Log(d.Item(0).ID)
		}
	})
}
