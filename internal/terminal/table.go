package terminal

import (
	"bufio"
	"io"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	gap       = "  "
	narrowest = 8 // a column cut shorter than this says nothing
)

// A Column is a heading, and how to lay out the cells below it.
type Column struct {
	Title  string
	Right  bool // align on the right, as for numbers
	Shrink bool // may be cut to fit the terminal
}

// A Table collects rows, and writes them aligned.
type Table struct {
	columns []Column
	rows    [][]string
}

// NewTable returns a table that holds only its headings.
func NewTable(columns ...Column) *Table {
	titles := make([]string, len(columns))
	for i, c := range columns {
		titles[i] = c.Title
	}
	return &Table{columns: columns, rows: [][]string{titles}}
}

// Row adds a row with at most one cell for each column. Cells may hold any text.
func (t *Table) Row(cells ...string) {
	row := make([]string, len(t.columns))
	for i, cell := range cells {
		row[i] = Line(cell)
	}
	t.rows = append(t.rows, row)
}

// Empty reports whether the table has no row below its headings.
func (t *Table) Empty() bool { return len(t.rows) == 1 }

// Write writes the table, cut to the Width of w.
func (t *Table) Write(w io.Writer) error {
	widths := t.fit(Width(w))
	out := bufio.NewWriter(w)
	cells := make([]string, len(t.columns))
	for _, row := range t.rows {
		for i, cell := range row {
			cell = Truncate(cell, widths[i])
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			if t.columns[i].Right {
				cells[i] = padding + cell
			} else {
				cells[i] = cell + padding
			}
		}
		if _, err := out.WriteString(strings.TrimRight(strings.Join(cells, gap), " ") + "\n"); err != nil {
			return err
		}
	}
	return out.Flush()
}

// fit returns the columns' widths, taking any excess from the widest first.
func (t *Table) fit(limit int) []int {
	widths := make([]int, len(t.columns))
	total := len(gap) * (len(widths) - 1)
	for i := range widths {
		for _, row := range t.rows {
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
		total += widths[i]
	}
	for ; limit > 0 && total > limit; total-- {
		widest := -1
		for i, width := range widths {
			if t.columns[i].Shrink && width > narrowest && (widest < 0 || width > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}
