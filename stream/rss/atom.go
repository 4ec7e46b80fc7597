package rss

import (
	"encoding/xml"
	"html"
	"slices"
	"strings"

	"github.com/mmcdole/gofeed/atom"

	"github.com/trackerd/trackerd/stream"
)

func readAtom(doc *xmlFeed) *parsedFeed {
	c := &parsedFeed{entries: doc.entries(atomEntry)}
	if head, err := new(atom.Parser).Parse(strings.NewReader(doc.document(doc.head))); err == nil {
		c.title = stream.FromUntyped(head.Title)
		c.home = alternate(head.Links)
		c.lang = head.Language
	}
	return c
}

func atomEntry(document string) (entry, bool) {
	// gofeed does not tell the type of a title or a summary, so texts are read apart.
	var typed struct {
		XMLName xml.Name
		Title   atomTexts `xml:"entry>title"`
		Summary atomTexts `xml:"entry>summary"`
		Content atomTexts `xml:"entry>content"`
	}
	feed, err := new(atom.Parser).Parse(strings.NewReader(document))
	if err != nil || len(feed.Entries) == 0 || unmarshal(document, &typed) != nil {
		return entry{}, false
	}
	item, space := feed.Entries[0], typed.XMLName.Space
	e := entry{
		guid: item.ID, link: alternate(item.Links), title: typed.Title.in(space),
		texts: []string{typed.Summary.in(space), typed.Content.in(space)},
		dates: []string{item.Published, item.Updated, extension(item.Extensions, "dc:date")},
	}
	if item.Source != nil {
		e.source = alternate(item.Source.Links)
	}
	e.addExtensions(item.Extensions)
	return e, true
}

func alternate(links []*atom.Link) string {
	if i := slices.IndexFunc(links, func(l *atom.Link) bool { return l.Rel == "alternate" }); i >= 0 {
		return links[i].Href
	}
	return ""
}

// atomTexts are the elements of one local name, such as content and media:content.
type atomTexts []atomText

// in returns the text of the one in the feed's own namespace.
func (texts atomTexts) in(space string) string {
	for _, t := range texts {
		if t.XMLName.Space == space {
			return t.plain()
		}
	}
	return ""
}

type atomText struct {
	XMLName  xml.Name
	Type     string     `xml:"type,attr"`
	Mode     string     `xml:"mode,attr"` // of Atom 0.3
	Chars    string     `xml:",chardata"`
	Inner    string     `xml:",innerxml"`
	Children []xml.Name `xml:",any"`
}

// plain decodes by the declared type, as RFC 4287 says in 3.1 and 4.1.3.3.
func (t atomText) plain() string {
	kind, _, _ := strings.Cut(strings.ToLower(t.Type), ";")
	isXML := strings.HasSuffix(kind, "+xml") || strings.HasSuffix(kind, "/xml")
	switch {
	case t.Mode == "base64", strings.Contains(kind, "/") && !strings.HasPrefix(kind, "text/") && !isXML:
		return "" // a picture or a document
	case len(t.Children) > 0:
		return stream.FromHTML(asHTML(t.Inner, isXML && !strings.Contains(kind, "xhtml")))
	case strings.Contains(kind, "html"):
		return stream.FromHTML(t.Chars)
	}
	return t.Chars
}

// asHTML rewrites XML with no prefixes or CDATA. If it is foreign, which is to
// say not XHTML, its tags become spaces.
func asHTML(inner string, foreign bool) string {
	var out strings.Builder
	for t := range tokens(inner) {
		switch data, isCDATA := strings.CutPrefix(t.text, "<![CDATA["); {
		case isCDATA:
			out.WriteString(html.EscapeString(strings.TrimSuffix(data, "]]>")))
		case t.name != "" && foreign:
			out.WriteString(" ")
		default:
			out.WriteString(strings.Replace(t.text, t.name, t.localName(), 1))
		}
	}
	return out.String()
}
