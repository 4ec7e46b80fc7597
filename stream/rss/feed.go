// Package rss reads RSS, Atom and JSON feeds as publishers really serve them,
// polls them politely, and reads the OPML lists that name them.
package rss

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/trackerd/trackerd/stream"
)

// MaxSize is the most bytes in a feed or a feed list, after decompression. News
// feeds with full text have about one megabyte.
const MaxSize = 16 << 20

const (
	maxItems   = 20_000
	maxItem    = 4 << 20 // bytes of XML; its parsed form can be fifty times that
	maxBase    = 2 << 10
	maxDepth   = 200 // of elements; gofeed recurses on them
	maxRootTag = 8 << 10
	maxName    = 200 // characters of a feed's title
	strayBytes = 10  // invalid ones; a summary cut inside a character leaves a few
)

var (
	errTooLarge = fmt.Errorf("it is over the limit of %d MiB", MaxSize>>20)
	errTooMany  = fmt.Errorf("the feed is over the limit of %d items", maxItems)
	errLongItem = fmt.Errorf("it is over the limit of %d MiB", maxItem>>20)
	errTooDeep  = fmt.Errorf("elements are nested over the limit of %d deep", maxDepth)
	errCutShort = errors.New("cut short")
	errEmpty    = errors.New("this is empty, not a feed")
	errNotFeed  = errors.New("this is not an RSS, Atom or JSON feed")
)

// A Feed is what one document held.
type Feed struct {
	Title    string
	Articles []stream.Article // clean, with distinct ids, in the feed's order
	Skipped  []error          // the items, or characters, that could not be read

	traces []trace // of the articles
	ttl    time.Duration
}

// Parse reads a saved feed from its bytes, in whatever encoding it declares.
func Parse(data []byte) (*Feed, error) {
	if len(data) > MaxSize {
		return nil, errTooLarge
	}
	return parse(data, origin{address: new(url.URL)}, time.Now())
}

// An origin is where a document came from.
type origin struct {
	contentType string
	address     *url.URL // after redirects
	key         string   // of its subscription
}

func parse(data []byte, from origin, now time.Time) (*Feed, error) {
	text, err := decode(data, from.contentType)
	if err != nil {
		return nil, err
	}
	c, err := read(strings.TrimRight(dropForbidden(text), " \t\r\n"))
	if err != nil {
		return nil, err
	}
	feed := c.feed(from, now)
	if len(feed.Articles) == 0 && len(feed.Skipped) > 0 {
		return nil, fmt.Errorf("no item can be read: %w", feed.Skipped[0])
	}
	if lost := strings.Count(text, "\uFFFD"); lost > strayBytes {
		feed.Skipped = append(feed.Skipped, fmt.Errorf("%d characters are unreadable: the feed's encoding is undeclared or declared wrongly", lost))
	}
	return feed, nil
}

// read tells the formats apart by content, since servers' types are often wrong.
func read(text string) (*channel, error) {
	if text == "" {
		return nil, errEmpty
	}
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		return readJSON(text)
	}
	o, err := split(text)
	if brace := strings.IndexByte(text, '{'); o == nil && brace >= 0 && strings.Contains(text[brace:], "jsonfeed.org") {
		if c, err := readJSON(text[brace:]); err == nil { // it followed some junk
			return c, nil
		}
	}
	if o == nil || len(o.items) == 0 { // a page's inline SVG may hold an <rdf:RDF>
		if page, ok := asPage(text); ok {
			return nil, page
		}
	}
	switch {
	case err != nil:
		return nil, err
	case o == nil:
		return nil, errNotFeed
	case o.item == "entry":
		return readAtom(o), nil
	case o.item == "url":
		return readSitemap(o)
	}
	return readRSS(o), nil
}

func readLimited(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if len(data) > MaxSize {
		return nil, errTooLarge
	}
	return data, err
}
