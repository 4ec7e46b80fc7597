package store

import (
	"errors"
	"fmt"
	"os"

	bolt "go.etcd.io/bbolt"
)

// outdated reports whether the file has an older format.
func (tx *Tx) outdated() bool {
	m, ok := getJSON[meta](tx.bucket(metaBucket), metaKey)
	return ok && m.Format < Format
}

// upgrade brings the file at path to today's format. The work is done in a copy
// that takes the file's place only once it is whole and has passed its check,
// so a kill or a full disk leaves the file as it was.
func upgrade(path string) error {
	s, err := open(path, bolt.Options{}) // a writer's lock, which keeps a second upgrade out
	if err != nil {
		return err
	}
	defer s.Close()
	var outdated bool
	err = s.View(func(tx *Tx) error {
		outdated = tx.outdated()
		return nil
	})
	if err != nil || !outdated {
		return err
	}
	if err := s.rewrite(s.upgradeInto); err != nil {
		return fmt.Errorf("%s was not upgraded to format %d, and is as it was; an upgrade needs room for a copy beside it: %w", path, Format, err)
	}
	return nil
}

// upgradedCopy returns a store that reads s as if it had been upgraded, from a
// temporary file. Closing it closes s, as does an error.
func (s *Store) upgradedCopy() (*Store, error) {
	var copied *Store
	temp, err := os.CreateTemp("", "trackerd-upgraded-")
	if err == nil {
		defer os.Remove(temp.Name())
		err = errors.Join(temp.Close(), s.upgradeInto(temp.Name()))
	}
	if err == nil {
		copied, err = open(temp.Name(), bolt.Options{ReadOnly: true})
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s has an older format, so it is read through a copy in %s, which could not be made; "+
			"trackerd run would upgrade the file itself: %w", s.path, os.TempDir(), err), s.Close())
	}
	copied.path, copied.original = s.path, s
	return copied, nil
}

// upgradeInto writes an upgraded copy of the store to an empty file.
func (s *Store) upgradeInto(path string) error {
	err := s.View(func(tx *Tx) error {
		tx.checkTree()
		return nil
	})
	if err != nil {
		return err
	}
	if err := s.copyInto(path); err != nil {
		return err
	}
	copied, err := open(path, bolt.Options{NoSync: true, FreelistType: bolt.FreelistMapType})
	if err != nil {
		return err
	}
	copied.path, copied.db.AllocSize = s.path, growth // errors name the file that the user knows
	err = copied.fromFormat1()
	if err == nil {
		_, err = copied.Check()
	}
	return errors.Join(err, copied.Close())
}
