package rss

import (
	"fmt"
	"slices"
	"strings"
)

// gofeed gives up a whole feed at its first syntax error. So a feed is first
// cut into its items, each with balanced tags, and they are parsed one by one.

// An xmlFeed is an XML feed, cut into its items and the rest.
type xmlFeed struct {
	itemKind string // the local name of its items, which tells the format
	root     token  // the start tag, which declares the namespaces
	head     string // what is in no item
	items    []xmlItem
}

type xmlItem struct {
	line int
	xml  string // the item alone, without the root
	err  error
}

// document puts part of the feed back inside its root.
func (doc *xmlFeed) document(part string) string {
	return doc.root.text + part + "</" + doc.root.name + ">"
}

// split skips whatever comes before the root, such as a PHP notice, and after
// it. It returns nil if there is no root.
func split(text string) (*xmlFeed, error) {
	var (
		doc        *xmlFeed
		itemName   string
		head, item tagBalancer
		line       = 1
		counted    = 0 // the offset up to which lines are counted
	)
	endItem := func() {
		last := &doc.items[len(doc.items)-1]
		last.xml, last.err = item.finish()
	}
	// Embedded scripts open CDATA within CDATA, which would look unclosed.
	for _, guard := range []string{"//<![CDATA[", "// <![CDATA[", "/* <![CDATA["} {
		text = strings.ReplaceAll(text, guard, "")
	}
	for t := range tokens(text) {
		inItem := len(item.open) > 0
		switch {
		case doc == nil:
			doc, itemName = feedRootedAt(t)
			if doc != nil && len(t.text) > maxRootTag {
				return nil, fmt.Errorf("the <%s> tag is longer than %d KiB", t.name, maxRootTag>>10)
			}
		// An item that starts directly inside another follows a lost end tag.
		case t.kind == startTag && strings.EqualFold(t.name, itemName) && len(item.open) <= 1:
			if inItem {
				endItem()
			}
			if len(doc.items) == maxItems {
				return nil, errTooMany
			}
			line += strings.Count(text[counted:t.offset], "\n")
			counted = t.offset
			doc.items = append(doc.items, xmlItem{line: line, err: errCutShort})
			item.add(t)
		case t.kind == endTag && t.name == doc.root.name && !slices.Contains(item.open, t.name):
			if inItem {
				endItem()
			}
			doc.head, _ = head.finish() // an unreadable head only costs the title and language
			return doc, nil
		case inItem:
			item.add(t)
			if len(item.open) == 0 {
				endItem()
			}
		default:
			head.add(t)
		}
	}
	if doc == nil {
		return nil, nil
	}
	if len(doc.items) == 0 {
		return nil, fmt.Errorf("the feed is %w", errCutShort)
	}
	doc.head, _ = head.finish()
	return doc, nil
}

// feedRootedAt starts an xmlFeed if t opens a feed, and names the feed's items.
func feedRootedAt(t token) (doc *xmlFeed, itemName string) {
	if t.kind != startTag {
		return nil, ""
	}
	prefix := strings.TrimSuffix(t.name, t.localName())
	switch strings.ToLower(t.localName()) {
	case "rss", "rdf":
		return &xmlFeed{root: t, itemKind: "item"}, "item"
	case "feed":
		return &xmlFeed{root: t, itemKind: "entry"}, prefix + "entry"
	case "urlset":
		return &xmlFeed{root: t, itemKind: "url"}, prefix + "url"
	}
	return nil, ""
}

// A tagBalancer copies tokens so that every element is closed exactly once.
type tagBalancer struct {
	out    strings.Builder
	open   []string
	inText bool  // the open element holds only text
	err    error // a limit that was passed
}

func (b *tagBalancer) add(t token) {
	if t.name != "" && b.inText && (t.kind != endTag || b.depthOf(t.name) < 0) {
		t = token{text: "&lt;" + t.text[1:]}
	}
	switch t.kind {
	case startTag:
		if len(b.open) == maxDepth {
			b.err = errTooDeep
			return
		}
		b.open = append(b.open, t.name)
		b.inText = holdsText(t)
	case endTag:
		if depth := b.depthOf(t.name); depth >= 0 {
			b.closeTo(depth)
		}
		return
	}
	if b.out.Len()+len(t.text) > maxItemSize {
		b.err = errLongItem
		return
	}
	b.out.WriteString(t.text)
}

// holdsText reports whether a start tag opens an element with only text, so that
// a tag in it is HTML or a ticker that the publisher did not escape.
func holdsText(t token) bool {
	switch t.localName() {
	case "title", "description", "full-text", "fulltext":
		return !strings.Contains(t.text, "xhtml")
	}
	return t.name == "turbo:content"
}

// depthOf returns the place of the innermost open element of that name, or -1.
func (b *tagBalancer) depthOf(name string) int {
	for depth, open := range slices.Backward(b.open) {
		if strings.EqualFold(open, name) {
			return depth
		}
	}
	return -1
}

func (b *tagBalancer) closeTo(depth int) {
	for _, name := range slices.Backward(b.open[depth:]) {
		b.out.WriteString("</" + name + ">")
	}
	b.open = b.open[:depth]
	b.inText = false
}

// finish returns what was added, and empties the balancer.
func (b *tagBalancer) finish() (string, error) {
	defer func() { *b = tagBalancer{} }()
	b.closeTo(0)
	if b.err != nil {
		return "", b.err
	}
	return b.out.String(), nil
}
