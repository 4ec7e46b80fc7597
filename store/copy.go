package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	bolt "go.etcd.io/bbolt"
)

// Save makes a private file at path from the Backup that backup writes. The
// file appears only once it has passed Check, and never takes another's place.
func Save(path string, backup func(io.Writer) error) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists; name a new file, or remove that one", path)
	}
	return replace(path, func(temp *os.File) error {
		if err := backup(temp); err != nil {
			return err
		}
		s, err := Open(temp.Name(), Read)
		if err == nil {
			_, err = s.Check()
			err = errors.Join(err, s.Close())
		}
		if err != nil {
			return fmt.Errorf("%s was not made, since the copy fails its check: %w", path, err)
		}
		return nil
	})
}

// Compact rewrites the database at path without its free pages. It needs room
// for the copy, and that no daemon holds the file.
func Compact(path string) error {
	s, err := Open(path, Read) // which keeps writers out until the new file is in place
	if err != nil {
		return err
	}
	defer s.Close()
	if _, err := s.Check(); err != nil { // a copy of damaged pages would look sound
		return err
	}
	return s.rewrite(s.copyInto)
}

// rewrite has fill write the file that then takes the store's place.
func (s *Store) rewrite(fill func(path string) error) error {
	return replace(RealPath(s.path), func(temp *os.File) error {
		err := fill(temp.Name())
		if runtime.GOOS == "windows" { // where a file that is open cannot be replaced
			err = errors.Join(err, s.Close())
		}
		return errors.Join(err, inheritOwner(temp, s.path))
	})
}

// copyInto writes the records, and no free pages, to an empty file.
func (s *Store) copyInto(path string) error {
	db, err := bolt.Open(path, 0o600, &bolt.Options{NoSync: true})
	if err != nil {
		return err
	}
	db.AllocSize = growth
	err = s.guard(func() error { return bolt.Compact(db, s.db, 32<<20) })
	return errors.Join(err, db.Close())
}

// replace has fill write a file beside path, and then renames it to path.
func replace(path string, fill func(temp *os.File) error) error {
	RemovePartial(path) // which a killed run may have left
	dir := filepath.Dir(path)
	temp, err := os.CreateTemp(dir, partialPrefix(path))
	if err != nil {
		return fmt.Errorf("cannot make a file in %s: %w", dir, errors.Unwrap(err))
	}
	defer os.Remove(temp.Name())
	if err := errors.Join(fill(temp), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return errors.Join(os.Rename(temp.Name(), path), syncFolder(dir))
}

func partialPrefix(path string) string { return filepath.Base(RealPath(path)) + ".partial-" }

// RemovePartial removes what it can of an unfinished Save or Compact of path.
func RemovePartial(path string) {
	dir, prefix := filepath.Dir(RealPath(path)), partialPrefix(path)
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		number, ok := strings.CutPrefix(file.Name(), prefix)
		if ok && strings.Trim(number, "0123456789") == "" {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}

// RealPath returns the file that path leads to, or path if there is none.
func RealPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
