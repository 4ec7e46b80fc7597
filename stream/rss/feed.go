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

var (
	errTooLarge = fmt.Errorf("it is over the limit of %d MiB", MaxSize>>20)
	errTooMany  = fmt.Errorf("the feed is over the limit of %d items", maxItems)
	errLongItem = fmt.Errorf("it is over the limit of %d MiB", maxItemSize>>20)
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

	fingerprints []fingerprint // one for each article
	ttl          time.Duration
}

// Parse reads a saved feed from its bytes, in whatever encoding it declares.
func Parse(data []byte) (*Feed, error) {
	if len(data) > MaxSize {
		return nil, errTooLarge
	}
	return parse(data, provenance{address: new(url.URL)}, time.Now())
}

// A provenance is where a document came from.
type provenance struct {
	contentType string
	address     *url.URL // after redirects
	key         string   // of its subscription
}

func parse(data []byte, from provenance, now time.Time) (*Feed, error) {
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
	if lost := strings.Count(text, "\uFFFD"); lost > maxBadBytes {
		feed.Skipped = append(feed.Skipped, fmt.Errorf("%d characters are unreadable: the feed's encoding is undeclared or declared wrongly", lost))
	}
	return feed, nil
}

// read tells the formats apart by content, since servers' types are often wrong.
func read(text string) (*parsedFeed, error) {
	if text == "" {
		return nil, errEmpty
	}
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		return readJSON(text)
	}
	doc, err := split(text)
	if brace := strings.IndexByte(text, '{'); doc == nil && brace >= 0 && strings.Contains(text[brace:], "jsonfeed.org") {
		if c, err := readJSON(text[brace:]); err == nil { // it followed some junk
			return c, nil
		}
	}
	if doc == nil || len(doc.items) == 0 { // this may be a page, whose inline SVG holds an <rdf:RDF>
		if page, ok := asPage(text); ok {
			return nil, page
		}
	}
	switch {
	case err != nil:
		return nil, err
	case doc == nil:
		return nil, errNotFeed
	case doc.itemKind == "entry":
		return readAtom(doc), nil
	case doc.itemKind == "url":
		return readSitemap(doc)
	}
	return readRSS(doc), nil
}

func readLimited(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if len(data) > MaxSize {
		return nil, errTooLarge
	}
	return data, err
}
