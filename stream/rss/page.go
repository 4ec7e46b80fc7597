package rss

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// A pageError is an HTML page in place of a feed. Its message quotes nothing
// from the page, which may repeat the address that was asked for.
type pageError struct {
	base string // of its links
	feed string // the first that it advertises, if any
}

func (pageError) Error() string { return "this is an HTML page, not a feed" }

// feedAt returns the advertised feed's address, given the page's own.
func (p pageError) feedAt(address *url.URL) string {
	if base, err := address.Parse(p.base); err == nil {
		address = base
	}
	return resolve(address, p.feed)
}

var feedTypes = []string{"application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json"}

// asPage reports whether a document is an HTML page.
func asPage(text string) (page pageError, isPage bool) {
	tokens := html.NewTokenizer(strings.NewReader(text))
	for tokens.Next() != html.ErrorToken {
		t := tokens.Token()
		if t.Type == html.TextToken || t.Type == html.CommentToken {
			continue
		}
		switch strings.ToLower(t.Data) { // a doctype's data is "html" too
		case "html", "head", "body", "meta", "h1", "h2", "div", "p", "br", "center", "pre", "script":
			isPage = true
		case "base":
			page.base = cmp.Or(page.base, attribute(t, "href"))
		case "link":
			relations := strings.Fields(strings.ToLower(attribute(t, "rel")))
			if slices.Contains(relations, "alternate") && slices.Contains(feedTypes, strings.ToLower(attribute(t, "type"))) {
				page.feed = cmp.Or(page.feed, attribute(t, "href"))
			}
		case "rss", "feed", "opml", "urlset":
			if !isPage {
				return page, false
			}
		}
	}
	return page, isPage
}

func attribute(t html.Token, name string) string {
	for _, a := range t.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}
