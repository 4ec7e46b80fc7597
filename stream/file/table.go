package file

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/stream"
)

// A table is CSV, with any of the usual separators.
//
// encoding/csv cannot read TSV, whose cells are seldom quoted: it either refuses
// the headline `"No deal," says mayor`, or takes the rows after it for the rest
// of that cell. Here a cell is quoted only if its quotes close properly.
type table struct {
	separator byte
	names     []string
	columns   []stream.Column
}

// findTable tries each separator on the first rows. The header is the row with
// the most known names, and of two such rows the earlier.
func findTable(head []byte, decoder *stream.Decoder) (best format, knownNames int) {
	// A line feed stands for no separator: in one column, commas are text.
	for _, separator := range []byte("\n,\t;|") {
		t := table{separator: separator}
		for rows, offset := 0, 0; rows < maxHeaderRows && offset < len(head); rows++ {
			n, _ := t.split(head[offset:], true)
			row := head[offset : offset+n]
			offset += n
			if separator == '\n' && bytes.ContainsAny(row, ",\t;|") {
				continue
			}
			names, _ := t.cells(row)
			columns, known := decoder.Header(names)
			if known > knownNames || known == knownNames && offset < best.headerSize {
				found := table{separator, names, columns}
				best = format{headerSize: offset, split: found.split, decode: found.decode}
				knownNames = known
			}
		}
	}
	return best, knownNames
}

// isTabular reports whether the first two lines have the same tabs between cells.
func isTabular(head []byte) bool {
	first, rest, _ := bytes.Cut(head, []byte("\n"))
	tabs := func(line []byte) int { return bytes.Count(bytes.TrimSpace(line), []byte("\t")) }
	return tabs(first) > 0 && tabs(first) == tabs(firstLine(rest))
}

func (t *table) split(data []byte, atEnd bool) (n int, isRecord bool) {
	for {
		end, state := t.cellEnd(data[n:])
		n += end
		switch {
		case !atEnd && (state == unclosed || n == len(data)):
			return 0, false
		case n == len(data):
			return n, true
		case data[n] == '\n':
			return n + 1, n > 0
		}
		n++
	}
}

type quoting int

const (
	unquoted quoting = iota
	quoted
	unclosed // it starts with a quote, and the data has no other
)

// cellEnd returns the place of the separator or line feed after the first cell,
// or the length of data.
func (t *table) cellEnd(data []byte) (int, quoting) {
	state := unquoted
	rest, inQuotes := bytes.CutPrefix(bytes.TrimLeft(data, " "), []byte(`"`))
	for inQuotes {
		_, after, found := bytes.Cut(rest, []byte(`"`))
		if !found {
			state = unclosed
			break
		}
		rest, inQuotes = bytes.CutPrefix(after, []byte(`"`)) // a doubled quote is text
		next := bytes.TrimLeft(rest, " \r")
		if !inQuotes && (len(next) == 0 || next[0] == t.separator || next[0] == '\n') {
			return len(data) - len(next), quoted
		}
	}
	for i, c := range data {
		if c == t.separator || c == '\n' {
			return i, state
		}
	}
	return len(data), state
}

// cells returns a row's cells, without the empty ones at its end, and how many
// there were with those.
func (t *table) cells(row []byte) (cells []string, count int) {
	cells = make([]string, 0, len(t.names))
	row = bytes.TrimSuffix(row, []byte("\n"))
	for {
		end, state := t.cellEnd(row)
		cell := string(bytes.TrimSpace(row[:end]))
		if state == quoted {
			cell = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
		}
		cells = append(cells, cell)
		if end == len(row) || len(cells) > maxColumns {
			break
		}
		row = row[end+1:]
	}
	count = len(cells)
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells, count
}

func (t *table) decode(d *stream.Decoder, row []byte) (stream.Article, error) {
	if len(row) > stream.MaxRecord {
		return stream.Article{}, stream.ErrTooLong
	}
	cells, count := t.cells(row)
	switch {
	case count > maxColumns:
		return stream.Article{}, fmt.Errorf("the row is over the limit of %d cells", maxColumns)
	case len(cells) == 0, slices.Equal(cells, t.names), count == 1 && strings.HasPrefix(cells[0], "```"):
		return stream.Article{}, errNotRecord
	case len(cells) > len(t.names):
		return stream.Article{}, fmt.Errorf("%d cells under %d names; put quotes around text that holds %q", len(cells), len(t.names), t.separator)
	case count <= len(t.names)/2:
		return stream.Article{}, fmt.Errorf("only %d of %d cells; put quotes around text that holds a line break", count, len(t.names))
	case count < len(t.names) && t.separator != '\t' && bytes.Count(row, []byte(`"`))%2 == 1:
		return stream.Article{}, errors.New("a quote is never closed")
	}
	return d.DecodeRow(t.columns, cells)
}
