// Package spreadsheet keeps text from feeds from running as a formula when a CSV file
// is opened in a spreadsheet.
package spreadsheet

import (
	"regexp"
	"strings"
	"sync"
)

// formulaStart finds where a spreadsheet would begin a formula: at the start of
// a cell, also if it takes a semicolon, a tab or a line break to start one.
var formulaStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[;\t\r\n])([\p{Z}\p{C}"]*[=+\-@＝＋－＠])`)
})

// Text returns a cell with an apostrophe wherever a formula would begin.
func Text(cell string) string {
	if strings.ContainsAny(cell, ";\t\r\n") || cell != "" && !isAlphanumeric(cell[0]) {
		return formulaStart().ReplaceAllString(cell, "$1'$2")
	}
	return cell
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }
