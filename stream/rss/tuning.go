package rss

import "time"

// MaxSize is the most bytes in a feed or a feed list, after decompression. News
// feeds with full text have about one megabyte.
const MaxSize = 16 << 20

// DefaultInterval is the time between polls of a healthy feed.
const DefaultInterval = time.Minute

// Reading a feed.
const (
	maxItems       = 20_000
	maxItemSize    = 4 << 20 // bytes of XML; its parsed form can be fifty times that
	maxDepth       = 200     // of elements; gofeed recurses on them
	maxRootTag     = 8 << 10 // bytes; every item is parsed inside a copy of it
	maxBaseURL     = 2 << 10 // bytes; every relative link repeats it
	maxFeedTitle   = 200     // characters
	maxBadBytes    = 10      // with no warning; a summary cut inside a character leaves a few
	maxFooterSize  = 200     // bytes, besides the title that it may quote
	maxReadMore    = 50      // bytes after "Read more" on a line of its own
	maxFooterParts = 3       // shared last lines that are removed, and as many sentences
)

// Deciding what is news.
const (
	// clockSkew is how far ahead a publisher's clock may run. A later date is a
	// wrong zone, an embargo or an event's date, and is not used.
	clockSkew = 5 * time.Minute

	// maxZoneError is the most that a mistaken time zone can move a date.
	maxZoneError = 14 * time.Hour

	// maxUnread is how long past its interval a feed may go unread, and all its new
	// items still be news. It is longer than maxTrust and maxCache together.
	maxUnread = time.Hour

	// maxNewsAge is how old an item may be, by its date, and be news after a longer gap.
	maxNewsAge = 3 * time.Hour

	// dailyItems is how many items a feed may add at once. That allowance
	// comes back evenly over a day.
	dailyItems = 10_000

	// maxUnlisted is how many items are remembered after they have left their feed.
	maxUnlisted = 32
)

// Polling.
const (
	maxBackoff = 30 * time.Minute // between polls of a failing feed

	// A server's wish to be cached lengthens the wait to at most so many
	// intervals, and to at most so long: late news costs more than a request.
	maxCachedPolls = 5
	maxCache       = 5 * time.Minute

	// Some servers say "not modified" whatever has changed. So a feed is read
	// whole after so many intervals, or after so long if that is sooner.
	maxTrustedPolls = 20
	maxTrust        = 30 * time.Minute

	batchDelay = 200 * time.Millisecond // news waits so long to share a commit with other feeds'
	idleCommit = time.Minute            // polls that brought nothing are stored this often
	fullBatch  = 5000                   // so many articles are committed without delay
)

// Requests.
const (
	requestTimeout  = 30 * time.Second // with the redirects and the body
	maxRedirects    = 10
	maxHeaderSize   = 256 << 10 // bytes in a response's headers
	maxHostRequests = 6         // at once to one host, as browsers allow
	maxRequests     = 32        // at once to all hosts, which bounds memory
	maxIdleConns    = 256
	idleConnTimeout = 90 * time.Second

	// slowRequest is when a request stops counting toward the limits on
	// requests at once, so that a slow feed delays no other.
	slowRequest = 500 * time.Millisecond
)
