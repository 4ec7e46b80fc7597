package stream

import (
	"hash/crc32"
	"time"
)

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
