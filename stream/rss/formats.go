package rss

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mmcdole/gofeed/atom"
	ext "github.com/mmcdole/gofeed/extensions"
	"github.com/mmcdole/gofeed/rss"
)

// A channel is a feed of any format, with its text as it was written.
type channel struct {
	title, home, lang string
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

var errMalformed = errors.New("malformed XML")

// entries reads each item of an XML feed with parse.
func (o *outline) entries(parse func(*strings.Reader) (entry, bool)) []entry {
	entries := make([]entry, len(o.items))
	for i, item := range o.items {
		e, ok := entry{}, false
		if item.err == nil {
			e, ok = parse(o.document(item.xml))
		}
		if !ok {
			e.err = cmp.Or(item.err, errMalformed)
		}
		e.place = fmt.Sprint("the item on line ", item.line)
		entries[i] = e
	}
	return entries
}

func readRSS(o *outline) *channel {
	c := &channel{entries: o.entries(rssEntry)}
	if head, err := new(rss.Parser).Parse(o.document(o.head)); err == nil {
		c.title, c.home, c.lang = head.Title, head.Link, cmp.Or(head.Language, extension(head.Extensions, "dc:language"))
	}
	return c
}

func rssEntry(document *strings.Reader) (entry, bool) {
	feed, err := new(rss.Parser).Parse(document)
	if err != nil || len(feed.Items) == 0 {
		return entry{}, false
	}
	item := feed.Items[0]
	x, custom := item.Extensions, item.Custom
	e := entry{
		link:  item.Link,
		title: cmp.Or(item.Title, extension(x, "dc:title", "media:title")),
		texts: []string{item.Description, item.Content, custom["full-text"], custom["fulltext"], custom["content"], custom["body"]},
		dates: []string{item.PubDate, extension(x, "dc:date"), extension(x, "atom:published"), extension(x, "atom:updated"), custom["published"], custom["date"], custom["updated"]},
	}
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
	e.extend(x)
	return e, true
}

func readAtom(o *outline) *channel {
	c := &channel{entries: o.entries(atomEntry)}
	if head, err := new(atom.Parser).Parse(o.document(o.head)); err == nil {
		c.title, c.home, c.lang = head.Title, alternate(head.Links), head.Language
	}
	return c
}

func atomEntry(document *strings.Reader) (entry, bool) {
	feed, err := new(atom.Parser).Parse(document)
	if err != nil || len(feed.Entries) == 0 {
		return entry{}, false
	}
	item := feed.Entries[0]
	e := entry{
		guid: item.ID, link: alternate(item.Links), title: item.Title,
		texts: []string{item.Summary}, dates: []string{item.Published, item.Updated, extension(item.Extensions, "dc:date")},
	}
	if item.Content != nil {
		e.texts = append(e.texts, item.Content.Value)
	}
	if item.Source != nil {
		e.source = alternate(item.Source.Links)
	}
	e.extend(item.Extensions)
	return e, true
}

func alternate(links []*atom.Link) string {
	if i := slices.IndexFunc(links, func(l *atom.Link) bool { return l.Rel == "alternate" }); i >= 0 {
		return links[i].Href
	}
	return ""
}

// extend adds what RSS and Atom items both carry in other namespaces.
func (e *entry) extend(x ext.Extensions) {
	e.link = cmp.Or(extension(x, "feedburner:origLink", "pheedo:origLink"), e.link)
	e.lang = extension(x, "dc:language")
	e.dates = append(e.dates, extension(x, "dcterms:issued", "dcterms:created", "dcterms:modified"))
	for _, elements := range x { // each publisher of full text has its own prefix
		for _, name := range []string{"full-text", "fulltext", "encoded"} {
			for _, element := range elements[name] {
				e.texts = append(e.texts, element.Value)
			}
		}
	}
	e.texts = append(e.texts, extension(x, "turbo:content", "atom:content", "dc:description", "atom:summary", "itunes:summary"))
	if cmp.Or(e.texts...) == "" { // beside an article's own text, this is a picture's caption
		e.texts = []string{extension(x, "media:description")}
		for _, group := range x["media"]["group"] {
			for _, description := range group.Children["description"] {
				e.texts = append(e.texts, description.Value)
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

// readJSON reads a JSON Feed. gofeed would refuse all of it for one field of
// the wrong type, and would take an API's error for a feed with no items.
func readJSON(text string) (*channel, error) {
	lenient := json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var feed struct {
		Version  scalar           `json:"version"`
		Title    scalar           `json:"title"`
		Home     scalar           `json:"home_page_url"`
		Language scalar           `json:"language"`
		Items    []jsontext.Value `json:"items"`
	}
	switch err := json.UnmarshalDecode(jsontext.NewDecoder(strings.NewReader(text), lenient), &feed); {
	case err != nil:
		return nil, fmt.Errorf("this is not a valid JSON Feed: %w", err)
	case feed.Items == nil, len(feed.Items) == 0 && feed.Version == "" && feed.Title == "": // an API's message may repeat its key, so it is not quoted
		return nil, errors.New(`this is JSON with no "items", not a feed; it may be an error message`)
	case len(feed.Items) > maxItems:
		return nil, errTooMany
	}
	c := &channel{title: string(feed.Title), home: string(feed.Home), lang: string(feed.Language)}
	for i, raw := range feed.Items {
		var item struct {
			ID        scalar `json:"id"`
			URL       scalar `json:"url"`
			External  scalar `json:"external_url"`
			Title     scalar `json:"title"`
			Summary   scalar `json:"summary"`
			Text      scalar `json:"content_text"`
			HTML      scalar `json:"content_html"`
			Published scalar `json:"date_published"`
			Modified  scalar `json:"date_modified"`
			Language  scalar `json:"language"`
		}
		err := json.Unmarshal(raw, &item, lenient)
		c.entries = append(c.entries, entry{
			place: fmt.Sprint("item ", i+1), err: err,
			guid: string(item.ID), link: string(cmp.Or(item.URL, item.External)), title: string(item.Title), lang: string(item.Language),
			texts: []string{string(item.Summary), string(item.Text), string(item.HTML)},
			dates: []string{string(item.Published), string(item.Modified)},
		})
	}
	return c, nil
}

// A scalar is a JSON string or number as text. Any other value leaves it empty.
type scalar string

func (s *scalar) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if kind := in.PeekKind(); kind != '"' && kind != '0' {
		return in.SkipValue()
	}
	value, err := in.ReadToken()
	if err == nil {
		*s = scalar(value.String())
	}
	return err
}
