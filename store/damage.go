package store

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
)

// ErrDamaged is in the error for a file that is cut short or corrupt.
var ErrDamaged = errors.New("the database is damaged")

func (s *Store) damaged(cause error) error {
	return fmt.Errorf("%s: %w (%w); put the latest backup in its place", s.path, ErrDamaged, cause)
}

// IsFull reports whether err is that of a write for which there was no room.
func IsFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}

func (s *Store) unwritable(cause error) error {
	if IsFull(cause) {
		return fmt.Errorf("%s: the disk is full (%w); nothing stored is lost, so free some space", s.path, cause)
	}
	return fmt.Errorf("cannot write %s: %w", s.path, cause)
}

// guard calls fn, and turns damage into an error. bbolt meets a damaged page
// with a panic, or with a fault in its memory map.
func (s *Store) guard(fn func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			if !isDamage(cause) {
				panic(cause)
			}
			err = s.damaged(fmt.Errorf("%v", cause))
		}
	}()
	return fn()
}

// A badRecord is the panic that carries an unreadable record out of a
// transaction, as bbolt's own panics carry an unreadable page.
type badRecord string

// broken ends the transaction with ErrDamaged.
func broken(format string, args ...any) { panic(badRecord(fmt.Sprintf(format, args...))) }

// isDamage tells a panic over the file's contents from a bug in the caller of
// View. Call it while the panic is being recovered.
func isDamage(cause any) bool {
	switch cause.(type) {
	case badRecord, interface{ Addr() uintptr }:
		return true
	}
	var stack [16]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack[:])])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return strings.HasPrefix(frame.Function, "go.etcd.io/bbolt")
		}
	}
}
