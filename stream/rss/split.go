package rss

import (
	"fmt"
	"slices"
	"strings"
)

// gofeed gives up a whole feed at its first syntax error. So a feed is first
// cut into its items, each with balanced tags, and they are parsed one by one.

// An outline is an XML feed in pieces, each of them a document of its own.
type outline struct {
	item  string // the local name of its items, which tells the format
	root  token  // the start tag, which declares the namespaces
	head  string // what is in no item
	items []piece
}

type piece struct {
	line int
	xml  string // the item alone, without the root
	err  error
}

// document puts part of the feed back inside its root.
func (o *outline) document(part string) string {
	return o.root.text + part + "</" + o.root.name + ">"
}

// split skips whatever comes before the root, such as a PHP notice, and after
// it. It returns nil if there is no root.
func split(text string) (*outline, error) {
	var (
		o          *outline
		itemName   string
		head, item balancer
		line, at   = 1, 0
	)
	endItem := func() {
		last := &o.items[len(o.items)-1]
		last.xml, last.err = item.finish()
	}
	// Embedded scripts open CDATA within CDATA, which would look unclosed.
	for _, guard := range []string{"//<![CDATA[", "// <![CDATA[", "/* <![CDATA["} {
		text = strings.ReplaceAll(text, guard, "")
	}
	for t := range tokens(text) {
		inItem := len(item.open) > 0
		switch {
		case o == nil:
			if o, itemName = rootedAt(t); o != nil && len(t.text) > maxRootTag {
				return nil, fmt.Errorf("the <%s> tag is longer than %d KiB", t.name, maxRootTag>>10)
			}
		// An item that starts directly inside another follows a lost end tag.
		case t.kind == startTag && strings.EqualFold(t.name, itemName) && len(item.open) <= 1:
			if inItem {
				endItem()
			}
			if len(o.items) == maxItems {
				return nil, errTooMany
			}
			line, at = line+strings.Count(text[at:t.offset], "\n"), t.offset
			o.items = append(o.items, piece{line: line, err: errCutShort})
			item.add(t)
		case t.kind == endTag && t.name == o.root.name && !slices.Contains(item.open, t.name):
			if inItem {
				endItem()
			}
			o.head, _ = head.finish() // an unreadable head only costs the title and language
			return o, nil
		case inItem:
			if item.add(t); len(item.open) == 0 {
				endItem()
			}
		default:
			head.add(t)
		}
	}
	if o != nil {
		if o.head, _ = head.finish(); len(o.items) == 0 {
			return nil, fmt.Errorf("the feed is %w", errCutShort)
		}
	}
	return o, nil
}

// rootedAt starts an outline if t opens a feed, and names the feed's items.
func rootedAt(t token) (o *outline, itemName string) {
	if t.kind != startTag {
		return nil, ""
	}
	colon := strings.IndexByte(t.name, ':')
	switch strings.ToLower(t.name[colon+1:]) {
	case "rss", "rdf":
		return &outline{root: t, item: "item"}, "item"
	case "feed":
		return &outline{root: t, item: "entry"}, t.name[:colon+1] + "entry"
	case "urlset":
		return &outline{root: t, item: "url"}, t.name[:colon+1] + "url"
	}
	return nil, ""
}

// A balancer copies tokens so that every element is closed exactly once.
type balancer struct {
	out    strings.Builder
	open   []string
	inText bool  // the open element holds only text
	err    error // a limit that was passed
}

func (b *balancer) add(t token) {
	if t.name != "" && b.inText && (t.kind != endTag || b.depthOf(t.name) < 0) {
		t = token{text: "&lt;" + t.text[1:]}
	}
	switch t.kind {
	case startTag:
		if len(b.open) == maxDepth {
			b.err = errTooDeep
			return
		}
		b.open, b.inText = append(b.open, t.name), holdsText(t)
	case endTag:
		if depth := b.depthOf(t.name); depth >= 0 {
			b.closeTo(depth)
		}
		return
	}
	if b.out.Len()+len(t.text) > maxItem {
		b.err = errLongItem
		return
	}
	b.out.WriteString(t.text)
}

// holdsText reports whether a start tag opens an element with only text, so that
// a tag in it is HTML or a ticker that the publisher did not escape.
func holdsText(t token) bool {
	switch t.name[strings.IndexByte(t.name, ':')+1:] {
	case "title", "description", "full-text", "fulltext":
		return !strings.Contains(t.text, "xhtml")
	}
	return t.name == "turbo:content"
}

// depthOf returns the place of the innermost open element of that name, or -1.
func (b *balancer) depthOf(name string) int {
	for depth, open := range slices.Backward(b.open) {
		if strings.EqualFold(open, name) {
			return depth
		}
	}
	return -1
}

func (b *balancer) closeTo(depth int) {
	for _, name := range slices.Backward(b.open[depth:]) {
		b.out.WriteString("</" + name + ">")
	}
	b.open, b.inText = b.open[:depth], false
}

// finish returns what was added, and empties the balancer.
func (b *balancer) finish() (string, error) {
	defer func() { *b = balancer{open: b.open} }()
	b.closeTo(0)
	if b.err != nil {
		return "", b.err
	}
	return b.out.String(), nil
}
