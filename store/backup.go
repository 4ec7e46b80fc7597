package store

import (
	"cmp"
	"fmt"
	"io"
	"time"
)

// longestStall is how long a backup waits for its writer to take anything.
const longestStall = 30 * time.Second

var errStalled = fmt.Errorf("the backup was given up, since nothing read it for %v and the database grows while one is open; write it to a file", longestStall)

// Backup writes a copy of the database as of one commit, while others go on.
// They can reuse no page until it ends, so it fails if w stalls.
func (s *Store) Backup(w io.Writer) error {
	if s.db.IsReadOnly() {
		return cmp.Or(s.original, s).copyTo(w) // in the format that the file has
	}
	// A write cannot be called off, but closing a pipe ends the transaction behind it.
	from, to := io.Pipe()
	defer from.Close()
	go func() { to.CloseWithError(s.copyTo(to)) }()
	_, err := io.Copy(stallWriter{w, func() { to.CloseWithError(errStalled) }}, from)
	return err
}

func (s *Store) copyTo(w io.Writer) error {
	return s.View(func(tx *Tx) error {
		_, err := tx.bolt.WriteTo(w)
		return err
	})
}

// A stallWriter calls stalled during a write that takes too long.
type stallWriter struct {
	to      io.Writer
	stalled func()
}

func (w stallWriter) Write(p []byte) (int, error) {
	defer time.AfterFunc(longestStall, w.stalled).Stop()
	return w.to.Write(p)
}
