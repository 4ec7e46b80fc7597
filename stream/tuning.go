package stream

import "time"

// Limits on one article, in bytes. The longest news articles have about 100 KB.
const (
	MaxRecord = 16 << 20 // a line, row or Kafka record, with its markup and unknown fields
	MaxBody   = 2 << 20  // as plain text
	maxTitle  = 2 << 10  // a longer title becomes the start of the body
	maxURL    = 8 << 10  // a link
	maxName   = 2 << 10  // an id, source or desk
)

// maxFieldDepth is how many JSON objects deep a field is looked for.
const maxFieldDepth = 4

// Dates.
const (
	maxDateLength = 100  // bytes; a longer text is not a date
	neverYear     = 2200 // from this year on, a date is a placeholder for "never"

	// A number in this range is a spreadsheet's count of days, from 1954 to 2173.
	minSpreadsheetDay, maxSpreadsheetDay = 20_000, 100_000

	// longestDay runs from midnight in UTC until that day is over in every zone.
	longestDay = 36 * time.Hour
)

// Telling an edit from another article.
const (
	openingWordCount = 32 // words that are compared
	editSharePercent = 60 // of the shorter text's words, which an edit has too
)

// Finding a publisher's name in a feed's title.
const (
	maxNameWords    = 6 // words in a name
	maxInitialsSize = 3 // letters of a domain that may stand for one word, as in "wapo" and "popsci"
)

// floodingFor is how long a feed is shown as flooding after it has passed its limit.
const floodingFor = 24 * time.Hour
