package rss

import (
	"errors"
	"slices"

	"github.com/trackerd/trackerd/stream"
)

// readSitemap reads a Google News sitemap, which has titles and dates but no text.
func readSitemap(doc *xmlFeed) (*parsedFeed, error) {
	c := &parsedFeed{entries: doc.entries(sitemapEntry)}
	listed := len(c.entries)
	// A sitemap may list other pages beside its news.
	c.entries = slices.DeleteFunc(c.entries, func(e entry) bool { return e.err == nil && e.title == "" })
	if listed > 0 && len(c.entries) == 0 {
		return nil, errors.New("this sitemap has no news:title, so it is not a news sitemap")
	}
	return c, nil
}

func sitemapEntry(document string) (entry, bool) {
	var page struct {
		Link  string `xml:"url>loc"`
		Title string `xml:"url>news>title"`
		Date  string `xml:"url>news>publication_date"`
		Lang  string `xml:"url>news>publication>language"`
	}
	err := unmarshal(document, &page)
	return entry{link: page.Link, title: stream.FromUntyped(page.Title), lang: page.Lang, dates: []string{page.Date}}, err == nil
}
