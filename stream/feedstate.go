package stream

import (
	"fmt"
	"hash/crc32"
	"strings"
	"time"
)

// FeedState is a feed's position and health. It holds no more of the feed's
// address than its host, since any other part may be a secret.
type FeedState struct {
	Key   string `json:"key"` // a hash of the address
	URL   string `json:"url"` // only the scheme and host
	Title string `json:"title,omitempty"`

	Publisher string `json:"publisher,omitempty"` // of most of its items

	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	StaleHeaders bool   `json:"stuck,omitzero"`      // the feed has changed while those two did not
	Advertised   bool   `json:"advertised,omitzero"` // the address is that of a page which names the feed

	LastSuccess time.Time `json:"last_success,omitzero"`
	LastRead    time.Time `json:"last_read,omitzero"` // of the whole feed, with items in it
	LastNewItem time.Time `json:"last_new_item,omitzero"`
	LastFailure time.Time `json:"last_failure,omitzero"`
	LastError   string    `json:"last_error,omitempty"`
	Failures    int       `json:"failures,omitzero"` // in a row; zero when healthy
	RetryAt     time.Time `json:"retry_at,omitzero"` // the server asked not to be polled before this

	AllowanceFullAt time.Time `json:"refilled,omitzero"` // when its allowance of items is whole again
	Dropped         uint64    `json:"dropped,omitzero"`  // items that were over that allowance
	LastDropped     time.Time `json:"last_dropped,omitzero"`

	Listed       []IDHash `json:"listed,omitempty"` // its items when last read; retention keeps those, or they would return as new
	Fingerprints []byte   `json:"memory,omitempty"` // by which the poller recognises its items
}

// Name is how logs, metrics and tables refer to the feed.
func (s *FeedState) Name() string {
	_, host, _ := strings.Cut(s.URL, "://")
	return fmt.Sprintf("%s (%s)", s.Title, host)
}

// Flooding reports whether the feed passed its limit in the day before its last success.
func (s *FeedState) Flooding() bool {
	return s.Dropped > 0 && s.LastSuccess.Sub(s.LastDropped) < floodingFor
}

// An IDHash stands for an article's id where a rare false match does no harm.
type IDHash uint32

// HashID returns the same hash for an id in every process.
func HashID(id string) IDHash { return IDHash(crc32.ChecksumIEEE([]byte(id))) }
