package file

import (
	"bytes"
	"io"
	"strings"

	"github.com/trackerd/trackerd/stream/rss"
)

// isFeed reports whether an input starts, perhaps after a few lines of junk, as
// XML or as a JSON Feed, which names its specification in its version.
func isFeed(head []byte) bool {
	if start := jsonStart(head); start >= 0 && head[start] == '{' {
		_, version, _ := bytes.Cut(head[start:], []byte(`"version"`))
		version, _, _ = bytes.Cut(version, []byte(","))
		return head[0] == '<' || bytes.Contains(version, []byte("jsonfeed.org"))
	}
	junk, _, isXML := bytes.Cut(head, []byte("\n<?xml "))
	return head[0] == '<' || isXML && bytes.Count(junk, []byte("\n")) < maxJunkLines && !bytes.Contains(junk, []byte(`"`))
}

func (in *input) readFeed(t text) (Contents, error) {
	var r io.Reader = t
	if t.decoded { // a byte order mark stops the feed's own declaration from decoding it again
		r = io.MultiReader(strings.NewReader("\ufeff"), r)
	}
	data, err := io.ReadAll(io.LimitReader(r, rss.MaxSize+1))
	if err != nil {
		return Contents{}, explainReadError(err)
	}
	feed, err := rss.Parse(data)
	if err != nil {
		return Contents{}, err
	}
	return FromFeed(feed, in.name), nil
}

// FromFeed returns what a feed held. The name is for messages.
func FromFeed(feed *rss.Feed, name string) Contents {
	contents := Contents{Articles: feed.Articles}
	for _, err := range feed.Skipped {
		contents.Skipped = append(contents.Skipped, Fault{File: name, Err: err})
	}
	return contents
}
