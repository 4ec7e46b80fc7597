package file

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/trackerd/trackerd/stream"
)

// A format splits an input into records, and decodes them.
type format struct {
	headerSize int // bytes before the first record

	// split returns the length of what data starts with, and whether that is a
	// record or only what lies between records. A length of zero asks for more
	// data, and is never returned at the end of the input.
	split func(data []byte, atEnd bool) (n int, isRecord bool)

	// decode runs on many goroutines, each with its own decoder.
	decode func(d *stream.Decoder, record []byte) (stream.Article, error)

	// cutShort, if the format can tell, reports whether the end is missing.
	cutShort func() bool
}

// A splitter reads an input block by block. bufio.Scanner would stop at the
// first record that is too long, which must cost no other.
type splitter struct {
	input  io.Reader
	format format
	rest   []byte // read, and not yet split
	line   int    // the number of the line that rest starts on
	atEnd  bool
}

func (s *splitter) done() bool { return s.atEnd && len(s.rest) == 0 }

// next fills b with whole records, reusing its memory.
func (s *splitter) next(b *block) error {
	b.records = b.records[:0]
	// Doubling keeps the work on a long record linear.
	size := max(blockSize, min(2*len(s.rest), stream.MaxRecord+blockSize))
	data, err := s.fill(&b.buffer, size)
	if err != nil {
		return err
	}
	header := data[:s.format.headerSize] // headSize is under blockSize, so the first block has all of it
	s.line += bytes.Count(header, []byte("\n"))
	s.format.headerSize = 0
	data = data[len(header):]

	for len(data) > 0 {
		n, isRecord := s.format.split(data, s.atEnd || len(data) > stream.MaxRecord)
		if n == 0 {
			break
		}
		if isRecord {
			b.records = append(b.records, record{line: s.line, data: data[:n]})
		}
		s.line += bytes.Count(data[:n], []byte("\n"))
		if n == len(data) && n > stream.MaxRecord && !s.atEnd && data[n-1] != '\n' {
			return s.skipLine()
		}
		data = data[n:]
	}
	s.rest = append(s.rest[:0], data...)
	return nil
}

// fill returns what was left over and what follows it, up to size bytes.
func (s *splitter) fill(buffer *bytes.Buffer, size int) ([]byte, error) {
	buffer.Reset()
	buffer.Grow(size + bytes.MinRead)
	buffer.Write(s.rest)
	_, err := io.CopyN(buffer, s.input, int64(size-len(s.rest)))
	if errors.Is(err, io.EOF) {
		s.atEnd = true
		return buffer.Bytes(), nil
	}
	return buffer.Bytes(), explainReadError(err)
}

// skipLine passes over the rest of a line that is too long.
func (s *splitter) skipLine() error {
	var scratch bytes.Buffer
	s.rest = s.rest[:0]
	for range maxSkippedLine / blockSize {
		data, err := s.fill(&scratch, blockSize)
		if _, rest, found := bytes.Cut(data, []byte("\n")); found || s.atEnd || err != nil {
			s.rest = append(s.rest, rest...)
			s.line++
			return err
		}
	}
	return fmt.Errorf("line %d: %w", s.line, stream.ErrTooLong)
}
