package file

import (
	"bytes"
	"fmt"
	"io"

	"github.com/trackerd/trackerd/stream"
)

// A format cuts an input into records, and decodes them.
type format struct {
	skip int // the bytes before the first record

	// cut returns the length of the record, or of the filler, that data starts
	// with, or zero if it has to see more. When told that it is the last of the
	// data, it takes at least a byte.
	cut func(data []byte, last bool) (n int, isRecord bool)

	// decode runs on many goroutines, each with its own decoder.
	decode func(d *stream.Decoder, record []byte) (stream.Article, error)

	// cutShort, if the format can tell, reports whether the end is missing.
	cutShort func() bool
}

type record struct {
	line int
	data []byte
}

// A block is a stretch of the input, cut into whole records.
type block struct {
	buffer  []byte
	records []record
}

const (
	blockSize = 256 << 10

	// giveUp is how much of an overlong line is passed over to reach the next.
	giveUp = 16 * stream.MaxRecord
)

// A cutter reads an input block by block.
type cutter struct {
	input  io.Reader
	format format
	rest   []byte // read, and not yet cut
	line   int    // the number of the line that rest starts on
	atEnd  bool
}

func (c *cutter) done() bool { return c.atEnd && len(c.rest) == 0 }

// next fills b, reusing its memory.
func (c *cutter) next(b *block) error {
	b.records = b.records[:0]
	// Doubling keeps the work on a long record linear.
	data, err := c.fill(b, max(blockSize, min(2*len(c.rest), stream.MaxRecord+blockSize)))
	if err != nil {
		return err
	}
	for len(data) > 0 {
		n, isRecord := min(c.format.skip, len(data)), false
		if c.format.skip -= n; n == 0 {
			n, isRecord = c.format.cut(data, c.atEnd || len(data) > stream.MaxRecord)
		}
		if n == 0 {
			break
		}
		if isRecord {
			b.records = append(b.records, record{c.line, data[:n]})
		}
		c.line += bytes.Count(data[:n], []byte("\n"))
		if n == len(data) && n > stream.MaxRecord && !c.atEnd && data[n-1] != '\n' {
			return c.skipLine()
		}
		data = data[n:]
	}
	c.rest = append(c.rest[:0], data...)
	return nil
}

// fill returns what was left over and what follows it, up to size bytes.
func (c *cutter) fill(b *block, size int) ([]byte, error) {
	if cap(b.buffer) < size {
		b.buffer = make([]byte, size)
	}
	data := b.buffer[:size]
	n := copy(data, c.rest)
	for n < size && !c.atEnd {
		read, err := c.input.Read(data[n:])
		n += read
		if c.atEnd = err == io.EOF; err != nil && !c.atEnd {
			return nil, readFault(err)
		}
	}
	return data[:n], nil
}

// skipLine passes over the rest of a line that is too long.
func (c *cutter) skipLine() error {
	var scratch block
	c.rest = c.rest[:0]
	for range giveUp / blockSize {
		data, err := c.fill(&scratch, blockSize)
		if _, rest, found := bytes.Cut(data, []byte("\n")); found || c.atEnd || err != nil {
			c.rest = append(c.rest, rest...)
			c.line++
			return err
		}
	}
	return fmt.Errorf("line %d: %w", c.line, stream.ErrTooLong)
}
