package stream

import (
	"context"
	"hash/crc32"
	"time"
)

// A Batch is what a source has read for one desk, with the positions to resume
// from. It is stored whole or not at all.
type Batch struct {
	Articles []Article
	Rejects  []Reject
	Feeds    []FeedState
	Offsets  []Offset

	// Clock is how far the articles' own time has come: once Articles are in,
	// every window that ends at or before it may close. A desk on the wall
	// clock ignores it.
	Clock time.Time

	// CatchUp marks a first read of old records, whose events page nobody.
	CatchUp bool
}

// Deliver hands a batch to the tracker, and returns once it is committed.
// Only then may the source acknowledge it. It is safe for concurrent use.
type Deliver func(context.Context, Batch) error

// A Reject is a record that is not an article, kept with the reason.
type Reject struct {
	Origin string `json:"origin"` // such as "news/2@1041"
	Reason string `json:"reason"`
	Record []byte `json:"record"`
}

// FeedState is a feed's position and health.
type FeedState struct {
	Key          string    `json:"key"` // identifies the feed without revealing its credentials
	URL          string    `json:"url"` // redacted, and safe to show
	Title        string    `json:"title,omitempty"`
	ETag         string    `json:"etag,omitempty"`
	LastModified string    `json:"last_modified,omitempty"`
	LastSuccess  time.Time `json:"last_success,omitzero"`
	LastNewItem  time.Time `json:"last_new_item,omitzero"`
	LastFailure  time.Time `json:"last_failure,omitzero"`
	LastError    string    `json:"last_error,omitempty"`
	Failures     int       `json:"failures,omitzero"` // in a row; zero when healthy
	RetryAt      time.Time `json:"retry_at,omitzero"` // the server asked not to be polled before this
	Sole         Sole      `json:"sole,omitzero"`
	Listed       []IDHash  `json:"listed,omitempty"` // its items when last read, which retention keeps so that none returns as new
}

// An IDHash stands for an article's id where a rare false match does no harm.
type IDHash uint32

// HashID returns the same hash for an id in every process.
func HashID(id string) IDHash { return IDHash(crc32.ChecksumIEEE([]byte(id))) }

// Sole is the item of a feed that holds just one, whose next may take its link.
type Sole struct {
	ID        string    `json:"id"`
	Published time.Time `json:"published,omitzero"`
	Gist      Gist      `json:"gist"`
}

// An Offset is the next record to read from a Kafka partition.
type Offset struct {
	Topic     string `json:"topic"`
	Partition int    `json:"partition"`
	Next      int64  `json:"next"`
	Live      int64  `json:"live,omitzero"`  // records before this one were there when the database was new
	Dated     bool   `json:"dated,omitzero"` // whether any article so far had a date

	// Last is the last record read. If another is found at its offset, the topic was made again.
	Last Mark `json:"last,omitzero"`

	// Whether any date so far could be read only day first, or only month first.
	DayFirst   bool `json:"day_first,omitzero"`
	MonthFirst bool `json:"month_first,omitzero"`

	// Slack is how much further than usual one record may move the desk's time,
	// since its records are sparse. All of its partitions have the same.
	Slack int64 `json:"slack,omitzero"` // in nanoseconds
}

// A Mark identifies a Kafka record.
type Mark struct {
	Offset   int64  `json:"offset"`
	Checksum uint32 `json:"checksum"` // of its value
}
