package store

import (
	"errors"
	"time"

	bolt "go.etcd.io/bbolt"
)

// IsLocked reports at once whether a process has the file open to write.
func IsLocked(path string) bool {
	s, err := open(path, bolt.Options{ReadOnly: true, Timeout: time.Nanosecond})
	if err == nil {
		_ = s.Close() // nothing was written
	}
	return errors.Is(err, ErrLocked)
}
