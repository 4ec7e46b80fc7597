package file

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/stream"
)

const (
	headerRows = 30      // how far down a header is looked for, past titles and notes
	maxColumns = 1 << 14 // as in Excel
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

// findTable takes for the header the row, and the separator, that give the most
// known names, and returns that count.
func findTable(head []byte, decoder *stream.Decoder) (f format, known int) {
	// A line feed stands for no separator: in one column, commas are text.
	for _, separator := range []byte("\n,\t;|") {
		t := table{separator: separator}
		for row, offset := 0, 0; row < headerRows && offset < len(head); row++ {
			n, _ := t.cut(head[offset:], true)
			names, _ := t.cells(head[offset : offset+n])
			offset += n
			if separator == '\n' && bytes.ContainsAny(head[offset-n:offset], ",\t;|") {
				continue
			}
			if columns, k := decoder.Header(names); k > known || k == known && k > 0 && offset < f.skip {
				best := table{separator, names, columns}
				f, known = format{skip: offset, cut: best.cut, decode: best.decode}, k
			}
		}
	}
	return f, known
}

// isTabular reports whether the first two lines have the same tabs between cells.
func isTabular(head []byte) bool {
	first, rest, _ := bytes.Cut(head, []byte("\n"))
	tabs := func(line []byte) int { return bytes.Count(bytes.TrimSpace(line), []byte("\t")) }
	return tabs(first) > 0 && tabs(first) == tabs(firstLine(rest))
}

func (t *table) cut(data []byte, last bool) (n int, isRecord bool) {
	for {
		end, state := t.cellEnd(data[n:])
		switch n += end; {
		case !last && (state == unclosed || n == len(data)):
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
	if rest := bytes.TrimLeft(data, " "); len(rest) > 0 && rest[0] == '"' {
		for rest = rest[1:]; ; rest = rest[1:] {
			var found bool
			if _, rest, found = bytes.Cut(rest, []byte(`"`)); !found {
				state = unclosed
				break
			}
			if len(rest) > 0 && rest[0] == '"' {
				continue
			}
			if rest = bytes.TrimLeft(rest, " \r"); len(rest) == 0 || rest[0] == t.separator || rest[0] == '\n' {
				return len(data) - len(rest), quoted
			}
			break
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
	for row = bytes.TrimSuffix(row, []byte("\n")); ; {
		end, state := t.cellEnd(row)
		cell := bytes.TrimSpace(row[:end])
		if count++; state == quoted {
			cells = append(cells, strings.ReplaceAll(string(cell[1:len(cell)-1]), `""`, `"`))
		} else {
			cells = append(cells, string(cell))
		}
		if end == len(row) || count > maxColumns {
			break
		}
		row = row[end+1:]
	}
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
		return stream.Article{}, errFiller
	case len(cells) > len(t.names):
		return stream.Article{}, fmt.Errorf("%d cells under %d names; put quotes around text that holds %q", len(cells), len(t.names), t.separator)
	case count <= len(t.names)/2:
		return stream.Article{}, fmt.Errorf("only %d of %d cells; put quotes around text that holds a line break", count, len(t.names))
	case count < len(t.names) && t.separator != '\t' && bytes.Count(row, []byte(`"`))%2 == 1:
		return stream.Article{}, errors.New("a quote is never closed")
	}
	return d.DecodeRow(t.columns, cells)
}
