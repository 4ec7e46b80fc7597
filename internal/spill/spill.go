// Package spill sorts more values than memory should hold.
package spill

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
)

// Limit is about how many bytes of values a Sorter holds in memory.
const Limit = 64 << 20

// A Sorter gathers values, and gives them back in order. Past the Limit, it
// writes sorted runs of them to a temporary file, so gob must be able to encode them.
type Sorter[T any] struct {
	compare func(a, b *T) int
	values  []*T
	size    int // of values, in bytes

	file *os.File
	ends []int64 // of the runs in file
}

// New returns an empty sorter. Values that compare as equal come in no set
// order. With a nil compare, all come in the order in which they were added.
func New[T any](compare func(a, b *T) int) *Sorter[T] { return &Sorter[T]{compare: compare} }

// Add takes a value that fills about size bytes.
func (s *Sorter[T]) Add(value *T, size int) error {
	s.values = append(s.values, value)
	s.size += size
	if s.size < Limit {
		return nil
	}
	return s.Spill()
}

// Spilled reports whether any values are on the disk.
func (s *Sorter[T]) Spilled() bool { return s.file != nil }

// Spill moves the values that are in memory to the disk.
func (s *Sorter[T]) Spill() error {
	if err := s.writeRun(); err != nil {
		return fmt.Errorf("the input is too large to sort in memory, and %s cannot take it; name another folder in TMPDIR: %w", os.TempDir(), err)
	}
	s.values, s.size = nil, 0
	return nil
}

func (s *Sorter[T]) writeRun() error {
	if s.file == nil {
		file, err := os.CreateTemp("", "trackerd-")
		if err != nil {
			return err
		}
		s.file = file
		_ = os.Remove(file.Name()) // so that a kill leaves nothing
	}
	s.sort()
	out := bufio.NewWriterSize(s.file, 1<<16)
	encoder := gob.NewEncoder(out)
	for _, value := range s.values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	end, err := s.file.Seek(0, io.SeekCurrent)
	s.ends = append(s.ends, end)
	return err
}

func (s *Sorter[T]) sort() {
	if s.compare != nil {
		slices.SortFunc(s.values, s.compare)
	}
}

// All yields the values in order, and stops after an error. It may be called
// again, and may then yield the same values or copies of them.
func (s *Sorter[T]) All() iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		if s.Spilled() {
			if err := s.merge(yield); err != nil {
				yield(nil, err)
			}
			return
		}
		s.sort()
		for _, value := range s.values {
			if !yield(value, nil) {
				return
			}
		}
	}
}

// A run is a sorted part of the file, and its next value.
type run[T any] struct {
	*gob.Decoder
	next *T
}

func (s *Sorter[T]) merge(yield func(*T, error) bool) error {
	if len(s.values) > 0 {
		if err := s.Spill(); err != nil {
			return err
		}
	}
	var runs []run[T] // in the order of their next values
	advance := func(decoder *gob.Decoder) error {
		next := new(T)
		err := decoder.Decode(next)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("reading a temporary file in %s: %w", os.TempDir(), err)
		}
		at := 0
		if s.compare != nil {
			at, _ = slices.BinarySearchFunc(runs, next, func(r run[T], next *T) int { return s.compare(r.next, next) })
		}
		runs = slices.Insert(runs, at, run[T]{decoder, next})
		return nil
	}
	for i, end := range slices.Backward(s.ends) {
		var start int64
		if i > 0 {
			start = s.ends[i-1]
		}
		if err := advance(gob.NewDecoder(io.NewSectionReader(s.file, start, end-start))); err != nil {
			return err
		}
	}
	for len(runs) > 0 && yield(runs[0].next, nil) {
		first := runs[0]
		runs = slices.Delete(runs, 0, 1)
		if err := advance(first.Decoder); err != nil {
			return err
		}
	}
	return nil
}

// Close lets the values go.
func (s *Sorter[T]) Close() {
	if s.file != nil {
		_ = s.file.Close()           // nothing in it is wanted
		_ = os.Remove(s.file.Name()) // for Windows, which cannot remove an open file
	}
	s.values, s.size, s.file, s.ends = nil, 0, nil, nil
}
