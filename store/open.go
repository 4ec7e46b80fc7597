package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// ErrLocked is in the error for a file that another process holds.
var ErrLocked = errors.New("the database is in use by another trackerd")

// lockWait covers a process that is just exiting, or a short command.
const lockWait = time.Second

// A Mode says what a database is opened for.
type Mode int

// The modes. Write and Demo create a missing file, and each refuses a file
// that the other made, so that invented news never mixes with real news.
const (
	Read Mode = iota
	Write
	Demo
)

// meta describes the file.
type meta struct {
	Format int  `json:"format"`
	Demo   bool `json:"demo,omitzero"`
}

var metaKey = []byte("file")

// growth is how many bytes the file grows by at a time.
const growth = 1 << 20

// Open opens the database at path. Readers share a file; a writer has it alone.
func Open(path string, mode Mode) (*Store, error) {
	info, err := os.Stat(path)
	isNew := errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0
	switch {
	case isNew && mode == Read:
		return nil, fmt.Errorf("%s: there is no database here; name one with --db", path)
	case isNew:
		return openToWrite(path, mode, 0)
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a database file", path)
	}
	// Opening to write follows page numbers, and crashes on a file that is cut
	// short. So the file is inspected first, and is left untouched if refused.
	s, err := open(path, bolt.Options{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	var outdated bool
	err = s.View(func(tx *Tx) error {
		err := s.inspect(tx, mode)
		outdated = err == nil && tx.outdated()
		return err
	})
	switch {
	case err != nil:
		return nil, errors.Join(err, s.Close())
	case mode == Read && outdated:
		return s.upgradedCopy()
	case mode == Read:
		return s, nil
	}
	if err := s.Close(); err != nil {
		return nil, err
	}
	if outdated {
		if err := upgrade(path); err != nil {
			return nil, err
		}
	}
	return openToWrite(path, mode, info.Size())
}

func open(path string, options bolt.Options) (s *Store, err error) {
	s = &Store{path: path, changed: make(chan struct{})}
	options.Timeout = cmp.Or(options.Timeout, lockWait)
	options.NoStatistics = true
	var opened fs.FileInfo
	options.OpenFile = func(name string, flag int, perm fs.FileMode) (*os.File, error) {
		file, err := os.OpenFile(name, flag, perm)
		if err == nil && opened == nil {
			opened, err = file.Stat()
		}
		return file, err
	}
	err = s.guard(func() (err error) {
		s.db, err = bolt.Open(path, 0o600, &options)
		return err
	})
	if now, _ := os.Stat(path); err == nil && !os.SameFile(opened, now) {
		// Compact replaced the file while this one waited for its lock.
		err = errors.Join(bolterrors.ErrTimeout, s.Close())
	}
	_, namesPath := errors.AsType[*fs.PathError](err)
	_, fromSystem := errors.AsType[syscall.Errno](err)
	switch {
	case err == nil:
		return s, nil
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, fmt.Errorf("%s: %w; stop it, or name another file with --db", path, ErrLocked)
	case errors.Is(err, bolterrors.ErrInvalid):
		return nil, fmt.Errorf("%s is not a trackerd database, or has lost its first pages; name another file with --db, or restore a backup", path)
	case namesPath, errors.Is(err, ErrDamaged):
		return nil, err
	case fromSystem:
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return nil, s.damaged(err)
}

func (s *Store) inspect(tx *Tx, mode Mode) error {
	info, err := os.Stat(s.path)
	if err != nil {
		return err
	}
	if info.Size() < tx.bolt.Size() {
		return s.damaged(fmt.Errorf("it is cut short, to %d of %d bytes", info.Size(), tx.bolt.Size()))
	}
	if mode != Read {
		tx.checkFreelist() // only a writer needs it, so the records can still be exported
	}
	if first, _ := tx.bolt.Cursor().First(); first == nil {
		return nil // its maker was killed before the first commit
	}
	m, ok := getJSON[meta](tx.bucket(metaBucket), metaKey)
	switch {
	case !ok:
		return fmt.Errorf("%s is another program's database; name another file with --db", s.path)
	case m.Format < 1 || m.Format > Format:
		return fmt.Errorf("%s has format %d, and this trackerd reads formats up to %d; use the version that wrote it, or a newer one", s.path, m.Format, Format)
	case mode == Demo && !m.Demo:
		return fmt.Errorf("%s holds real news, and the demo's is invented; give the demo a new file with --db", s.path)
	case mode == Write && m.Demo:
		return fmt.Errorf("%s holds the demo's invented news; name another file with --db", s.path)
	}
	return nil
}

func openToWrite(path string, mode Mode, size int64) (*Store, error) {
	options := bolt.Options{FreelistType: bolt.FreelistMapType}
	if addressSpaceIsFree() && math.MaxInt > math.MaxInt32 {
		// A commit that outgrows the map waits for every reader, such as a backup.
		options.InitialMmapSize = int(size + 4<<30)
	}
	s, err := open(path, options)
	if err != nil {
		return nil, err
	}
	s.db.AllocSize = growth
	err = s.update(func(tx *Tx) error {
		if tx.bucket(metaBucket).get(metaKey) != nil {
			return nil
		}
		// The file may have been made empty by another program, under its umask.
		if err := os.Chmod(path, 0o600); err != nil {
			return err
		}
		return tx.put(metaBucket, metaKey, toJSON(meta{Format: Format, Demo: mode == Demo}))
	})
	if err != nil {
		return nil, errors.Join(s.unwritable(err), s.Close())
	}
	return s, nil
}
