// Package storetest gives tests real databases, and invented news to fill them.
package storetest

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/trackerd/trackerd/store"
)

// Path returns a name for a new database.
func Path(t testing.TB) string { return filepath.Join(t.TempDir(), "test.db") }

// Open opens a database to write. At the end of the test, or when done is
// called, it checks the invariants and closes it.
func Open(t testing.TB, path string) (db *store.Store, done func()) {
	t.Helper()
	db, err := store.Open(path, store.Write)
	if err != nil {
		t.Fatal(err)
	}
	done = sync.OnceFunc(func() {
		if _, err := db.Check(); err != nil {
			t.Error(err)
		}
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(done)
	return db, done
}

// Export returns an export as text.
func Export(t testing.TB, db *store.Store, what store.Export) string {
	t.Helper()
	var out strings.Builder
	if err := db.Export(&out, what); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
