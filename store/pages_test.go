package store_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/store"
)

// findPage returns where the last page in use of a kind begins in a closed database.
func findPage(path, kind string) (at int) {
	db := must(bolt.Open(path, 0o600, &bolt.Options{ReadOnly: true, PreLoadFreelist: true}))
	defer db.Close()
	must(0, db.View(func(tx *bolt.Tx) error {
		for n := 2; int64(n*db.Info().PageSize) < tx.Size(); n++ {
			page := must(tx.Page(n))
			if page.Type == kind {
				at = n * db.Info().PageSize
			}
			if page.Type != "free" {
				n += page.OverflowCount
			}
		}
		return nil
	}))
	return at
}

// wantRefusedByAll checks that check, backup and compact report damage, and leave no file.
func wantRefusedByAll(t *testing.T, what, path string) {
	t.Helper()
	db := must(store.Open(path, store.Read))
	_, checked := db.Check()
	saved := store.Save(path+".copy", db.Backup)
	must(0, db.Close())
	for _, err := range []error{checked, saved, store.Compact(path)} {
		if !errors.Is(err, store.ErrDamaged) {
			t.Errorf("%s: got %v", what, err)
		}
	}
	if left := must(filepath.Glob(path + "?*")); len(left) > 0 {
		t.Errorf("%s: %v is left", what, left)
	}
}

func TestADamagedFreelistIsRefusedAndTheRecordsCanBeExported(t *testing.T) {
	path := filled(t)
	good, at := must(os.ReadFile(path)), findPage(path, "freelist")
	for what, spoil := range map[string]func(page []byte){
		"one page too long":   func(page []byte) { page[12] ^= 1 },
		"endless":             func(page []byte) { page[15] ^= 0x40 },
		"of another kind":     func(page []byte) { page[8] ^= 0x10 },
		"another's number":    func(page []byte) { page[0] ^= 1 },
		"a page beyond":       func(page []byte) { page[16+4] ^= 1 },
		"a trillion of pages": func(page []byte) { page[10], page[11], page[16+5] = 0xff, 0xff, 1 },
	} {
		bad := bytes.Clone(good)
		spoil(bad[at:])
		write(path, bad)
		wantRefusedByAll(t, what, path)
		if _, err := store.Open(path, store.Write); !errors.Is(err, store.ErrDamaged) {
			t.Fatalf("%s: opening to write gave %v", what, err)
		}
		db := must(store.Open(path, store.Read))
		if err := errors.Join(db.Export(io.Discard, store.Articles), db.Close()); err != nil {
			t.Errorf("%s: exporting gave %v", what, err)
		}
	}
}

func TestABranchThatLeadsNowhereIsRefused(t *testing.T) {
	path := filled(t)
	good, at := must(os.ReadFile(path)), findPage(path, "branch")
	for what, spoil := range map[string]func(page []byte){
		"its own child":       func(page []byte) { copy(page[16+8:], page[:8]) },
		"a child beyond":      func(page []byte) { binary.NativeEndian.PutUint64(page[16+8:], 1<<40) },
		"a key beyond":        func(page []byte) { binary.NativeEndian.PutUint32(page[16:], 1<<30) },
		"a key of a gigabyte": func(page []byte) { binary.NativeEndian.PutUint32(page[16+4:], 1<<30) },
	} {
		bad := bytes.Clone(good)
		spoil(bad[at:])
		write(path, bad)
		wantRefusedByAll(t, what, path)
	}
}

func TestAFreelistOfAnySizeIsAccepted(t *testing.T) {
	path := storetest.Path(t)
	// Small pages make a list of several pages, and then one too long for its header's count.
	must(0, must(bolt.Open(path, 0o600, &bolt.Options{PageSize: 1024})).Close())
	free := func(pages int) {
		db, done := storetest.Open(t, path)
		defer done()
		must(0, db.Refuse(store.Refusal{Sink: "pager", Position: 1, Reason: string(bytes.Repeat([]byte("n"), pages<<10))}))
		must(db.Dismiss("pager", 1))
	}
	for pages := 1; pages < 300; pages += 3 {
		free(pages)
	}
	free(1 << 16)
	free(1)
}
