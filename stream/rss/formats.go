package rss

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	ext "github.com/mmcdole/gofeed/extensions"
	"github.com/mmcdole/gofeed/rss"

	"github.com/trackerd/trackerd/stream"
)

// A parsedFeed is a feed of any format, with its titles and texts made plain.
type parsedFeed struct {
	title, home, lang string
	ttl               time.Duration // how long it asks to be cached
	entries           []entry
}

type entry struct {
	place string // where it is, for messages
	err   error

	guid, link, title, lang string
	source                  string   // an aggregator's link to the publisher
	texts                   []string // the summary, and any fuller ones
	dates                   []string // best first
}

// addUntyped adds texts from elements that do not say whether they hold HTML.
func (e *entry) addUntyped(texts ...string) {
	for _, text := range texts {
		e.texts = append(e.texts, stream.FromUntyped(text))
	}
}

var errMalformed = errors.New("malformed XML")

// entries reads each item of an XML feed with parse.
func (doc *xmlFeed) entries(parse func(document string) (entry, bool)) []entry {
	entries := make([]entry, len(doc.items))
	for i, item := range doc.items {
		var e entry
		ok := false
		if item.err == nil {
			e, ok = parse(doc.document(item.xml))
		}
		if !ok {
			e.err = cmp.Or(item.err, errMalformed)
		}
		e.place = fmt.Sprint("the item on line ", item.line)
		entries[i] = e
	}
	return entries
}

// unmarshal is as lenient as gofeed about bare ampersands and HTML's entities.
func unmarshal[T any](document string, into *T) error {
	decoder := xml.NewDecoder(strings.NewReader(document))
	decoder.Strict = false
	decoder.Entity = xml.HTMLEntity
	return decoder.Decode(into)
}

func readRSS(doc *xmlFeed) *parsedFeed {
	c := &parsedFeed{entries: doc.entries(rssEntry)}
	if head, err := new(rss.Parser).Parse(strings.NewReader(doc.document(doc.head))); err == nil {
		c.title = stream.FromUntyped(head.Title)
		c.home = head.Link
		c.lang = cmp.Or(head.Language, extension(head.Extensions, "dc:language"))
		minutes, _ := strconv.ParseUint(head.TTL, 10, 16) // zero if it is not a number
		c.ttl = time.Duration(minutes) * time.Minute
	}
	return c
}

func rssEntry(document string) (entry, bool) {
	feed, err := new(rss.Parser).Parse(strings.NewReader(document))
	if err != nil || len(feed.Items) == 0 {
		return entry{}, false
	}
	item := feed.Items[0]
	x, custom := item.Extensions, item.Custom
	e := entry{
		link:  item.Link,
		title: stream.FromUntyped(cmp.Or(item.Title, extension(x, "dc:title", "media:title"))),
		dates: []string{item.PubDate, extension(x, "dc:date"), extension(x, "atom:published"), extension(x, "atom:updated"), custom["published"], custom["date"], custom["updated"]},
	}
	e.addUntyped(item.Description, item.Content, custom["full-text"], custom["fulltext"], custom["content"], custom["body"])
	if item.GUID != nil {
		e.guid = item.GUID.Value
	}
	if item.Source != nil {
		e.source = item.Source.URL
	}
	for _, link := range x["atom"]["link"] {
		if rel := link.Attrs["rel"]; rel == "" || rel == "alternate" {
			e.link = cmp.Or(e.link, link.Attrs["href"])
		}
	}
	if e.link == "" && strings.HasPrefix(e.guid, "http") && !strings.EqualFold(item.GUID.IsPermalink, "false") {
		e.link = e.guid
	}
	e.addExtensions(x)
	return e, true
}

// addExtensions adds what RSS and Atom items both carry in other namespaces.
func (e *entry) addExtensions(x ext.Extensions) {
	e.link = cmp.Or(extension(x, "feedburner:origLink", "pheedo:origLink"), e.link)
	e.lang = extension(x, "dc:language")
	e.dates = append(e.dates, extension(x, "dcterms:issued", "dcterms:created", "dcterms:modified"))
	for _, elements := range x { // each publisher of full text has its own prefix
		for _, name := range []string{"full-text", "fulltext", "encoded"} {
			for _, element := range elements[name] {
				e.addUntyped(element.Value)
			}
		}
	}
	e.addUntyped(extension(x, "turbo:content", "atom:content", "dc:description", "atom:summary", "itunes:summary"))
	if cmp.Or(e.texts...) == "" { // beside an article's own text, this is a picture's caption
		e.addUntyped(extension(x, "media:description"))
		for _, group := range x["media"]["group"] {
			for _, description := range group.Children["description"] {
				e.addUntyped(description.Value)
			}
		}
	}
}

// extension returns the text of the first of the named elements that has any.
func extension(x ext.Extensions, names ...string) string {
	for _, name := range names {
		prefix, local, _ := strings.Cut(name, ":")
		if elements := x[prefix][local]; len(elements) > 0 && elements[0].Value != "" {
			return elements[0].Value
		}
	}
	return ""
}
