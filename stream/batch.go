package stream

import (
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// A Batch is what a source has read for one desk, with the positions to resume
// from. It is stored whole or not at all.
type Batch struct {
	Articles []Article
	Rejects  []Reject
	Feeds    []FeedState
	Offsets  []Offset

	// Clock is the time that the source has read up to. Once Articles are stored,
	// every window that ends at or before it may close. A desk on the wall
	// clock ignores it.
	Clock time.Time

	// CatchUp marks a read of old records, whose events page nobody.
	CatchUp bool

	// Behind says that the source has more to read at once.
	Behind bool
}

// Deliver hands a batch to the tracker, and returns once it is committed.
// Only then may the source acknowledge it. It is safe for concurrent use.
type Deliver func(context.Context, Batch) error

// An Offset is the next record to read from a Kafka partition.
type Offset struct {
	Topic     string `json:"topic"`
	Partition int    `json:"partition"`
	Next      int64  `json:"next"`

	// State is a JSON object that only the source reads. It is stored with the offset.
	State jsontext.Value `json:",embed"` //nolint:staticcheck // it knows this option only by its earlier name, "inline"
}

// A Reject is a record that is not an article, kept with the reason.
type Reject struct {
	Origin string `json:"origin"` // such as "news/2@1041"
	Reason string `json:"reason"`
	Record []byte `json:"record"`
}
