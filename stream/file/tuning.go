package file

import "github.com/trackerd/trackerd/stream"

// How far an input is searched to tell its format.
const (
	headSize      = 64 << 10 // bytes that are looked at
	maxJunkLines  = 5        // JSON or XML must start within so many lines
	maxHeaderRows = 30       // a table's header must lie within so many rows
)

// Limits on an input.
const (
	maxColumns     = 1 << 14               // cells in a row, as in Excel
	maxFaults      = 100_000               // bad records; with more, the input is refused
	maxSkippedLine = 16 * stream.MaxRecord // bytes of an overlong line that are skipped to reach the next
	maxTitleLine   = 200                   // characters in a text file's first line, if it is to be the title
)

// blockSize is how many bytes of records one goroutine decodes at a time.
const blockSize = 256 << 10
