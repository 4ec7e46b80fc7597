package stream

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// afterTagName matches the end of a tag, which it captures, or the start of an attribute.
var afterTagName = regexp.MustCompile(`^(?:\s*(/?>)|\s+[[:alnum:]-]+=)`)

// hasMarkup reports whether s holds something that only HTML would: a closing
// tag, an attribute, a comment or a line break. A bare "<B>" is not enough,
// since news wires write tickers and company names that way.
func hasMarkup(s string) bool {
	before, rest, found := strings.Cut(s, "<")
	if !found {
		return false
	}
	for after := range strings.SplitSeq(rest, "<") {
		if startsMarkup(before, after) {
			return true
		}
		before = after
	}
	return false
}

// startsMarkup reports whether the "<" between two pieces of text starts markup.
func startsMarkup(before, after string) bool {
	if strings.HasPrefix(after, "!--") || strings.HasPrefix(after, "![CDATA[") {
		return true
	}
	tag, closing := strings.CutPrefix(after, "/")
	name := tag[:max(0, strings.IndexAny(tag, " \t\r\n/>"))]
	element := atom.Lookup([]byte(strings.ToLower(name)))
	if element == 0 {
		return false
	}
	match := afterTagName.FindStringSubmatch(tag[len(name):])
	if match == nil {
		return false
	}
	if closing || match[1] != ">" {
		return true
	}
	lowerCase := name[0] >= 'a'
	switch element {
	case atom.Br:
		return lowerCase || !strings.HasSuffix(before, " ") && !strings.HasSuffix(before, "\n")
	case atom.P, atom.Hr, atom.Li, atom.B, atom.I, atom.Em, atom.Strong: // the end tag is optional, or a summary was cut before it
		return lowerCase
	}
	return false
}

// stripMarkup returns the text of an HTML fragment, with its character
// references still in it. It builds no tree, so nesting costs nothing.
func stripMarkup(s string) string {
	if strings.Contains(s, "<![CDATA[") { // a wrapper that was escaped along with its HTML
		s = strings.NewReplacer("<![CDATA[", "", "]]>", "").Replace(s)
	}
	var out strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(s))
	hidden := false
	for {
		kind := tokens.Next()
		raw := string(tokens.Raw())
		text := strings.ReplaceAll(raw, "\n", " ") // only blocks start a line
		switch kind {
		case html.ErrorToken:
			// The end, perhaps inside a tag that a summary cut short.
			if !hasMarkup(raw) {
				out.WriteString(text)
			}
			return collapseSpace(out.String())
		case html.TextToken:
			if !hidden {
				out.WriteString(text)
			}
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			name, _ := tokens.TagName()
			element := atom.Lookup(name)
			hidden = kind == html.StartTagToken && isHidden(element)
			if !hidden {
				tokens.NextIsNotRawText()
			}
			if kind == html.StartTagToken && isBracketedText(raw, element) {
				out.WriteString(text)
			} else {
				out.WriteString(gapAround(element))
			}
		}
	}
}

func isHidden(element atom.Atom) bool {
	return element == atom.Script || element == atom.Style || element == atom.Iframe || element == atom.Noscript
}

// isBracketedText reports whether a start tag is really a ticker or a name, as in "<Acme Ltd>".
func isBracketedText(tag string, element atom.Atom) bool {
	return element == 0 && !strings.ContainsAny(tag, "=:") && (tag[1] < 'a' || strings.ContainsAny(tag, " @"))
}

// gapAround returns what separates an element from the text beside it.
func gapAround(element atom.Atom) string {
	switch element {
	case atom.P, atom.Br, atom.Div, atom.Li, atom.Ul, atom.Ol, atom.Dl, atom.Dt, atom.Dd, atom.Hr,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Title, atom.Table, atom.Tr, atom.Caption,
		atom.Blockquote, atom.Pre, atom.Figure, atom.Figcaption, atom.Section, atom.Article, atom.Aside,
		atom.Header, atom.Footer, atom.Nav, atom.Main, atom.Address, atom.Details, atom.Summary, atom.Center:
		return "\n"
	case atom.Td, atom.Th, atom.Img, atom.Option, atom.Button, atom.Iframe, atom.Video, atom.Audio:
		return " "
	}
	return ""
}

// collapseSpace leaves single spaces between words, and no empty lines.
func collapseSpace(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' }); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}
