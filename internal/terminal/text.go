// Package terminal writes for people: tables that fit, progress, and text from
// feeds that cannot act on the terminal.
package terminal

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// Line returns text as one line, without the control characters that move the
// cursor, start an escape sequence or reorder what follows.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)
}

// Lines is Line for text whose line breaks are wanted.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}

// Truncate cuts text to a number of columns, and marks a cut with an ellipsis.
// Zero columns, the Width of a pipe, cut nothing.
func Truncate(text string, columns int) string {
	if columns <= 0 || uniseg.StringWidth(text) <= columns {
		return text
	}
	end, used := 0, 0
	for g := uniseg.NewGraphemes(text); g.Next() && used+g.Width() < columns; used += g.Width() {
		_, end = g.Positions()
	}
	return strings.TrimRight(text[:end], " ") + "…"
}

// Width returns the columns that w can show: those of $COLUMNS, else of the
// terminal, else 0 for no limit.
func Width(w io.Writer) int {
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		return columns
	}
	return screenWidth(w)
}

func screenWidth(w io.Writer) int {
	if f, ok := w.(*os.File); ok {
		if columns, _, err := term.GetSize(int(f.Fd())); err == nil {
			return columns
		}
	}
	return 0
}
