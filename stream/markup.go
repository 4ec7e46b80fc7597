package stream

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// hasMarkup reports whether s holds something that only HTML would: a closing
// tag, an attribute, a comment or a line break. A bare "<B>" is not enough,
// since news wires write tickers and company names that way.
func hasMarkup(s string) bool {
	for {
		i := strings.IndexByte(s, '<')
		if i < 0 {
			return false
		}
		spaced := i > 0 && (s[i-1] == ' ' || s[i-1] == '\n')
		s = s[i+1:]
		if strings.HasPrefix(s, "!--") || strings.HasPrefix(s, "![CDATA[") {
			return true
		}
		tag, closing := strings.CutPrefix(s, "/")
		rest := strings.TrimLeftFunc(tag, isNameRune)
		name := tag[:len(tag)-len(rest)]
		element := atom.Lookup([]byte(strings.ToLower(name)))
		if element == 0 {
			continue
		}
		switch after := strings.TrimLeft(rest, " \t\r\n"); {
		case strings.HasPrefix(after, "/>"), after != rest && hasAttribute(after):
			return true
		case strings.HasPrefix(after, ">"):
			unpaired := element == atom.Br || element == atom.P || element == atom.Hr || element == atom.Li
			emphasis := element == atom.B || element == atom.I || element == atom.Em || element == atom.Strong // a summary may be cut before its end tag
			lowerCase := name[0] >= 'a'
			if closing || (unpaired || emphasis) && lowerCase || !spaced && element == atom.Br {
				return true
			}
		}
	}
}

func isNameRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || isDigit(r) || r == '-'
}

func hasAttribute(s string) bool {
	rest := strings.TrimLeftFunc(s, isNameRune)
	return rest != s && strings.HasPrefix(rest, "=")
}

// stripMarkup returns the text of an HTML fragment, with its character
// references still in it. It builds no tree, so nesting costs nothing.
func stripMarkup(s string) string {
	if strings.Contains(s, "<![CDATA[") { // a wrapper that was escaped along with its HTML
		s = strings.NewReplacer("<![CDATA[", "", "]]>", "").Replace(s)
	}
	var out textWriter
	tokens := html.NewTokenizer(strings.NewReader(s))
	hidden := false
	for {
		kind := tokens.Next()
		switch raw := tokens.Raw(); kind {
		case html.ErrorToken:
			// The end, perhaps inside a tag that a summary cut short.
			if !hasMarkup(string(raw)) {
				out.write(raw)
			}
			return string(out.text)
		case html.TextToken:
			if !hidden {
				out.write(raw)
			}
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			written := bytes.Clone(raw) // TagName lowers the case in place
			name, _ := tokens.TagName()
			element := atom.Lookup(name)
			hidden = kind == html.StartTagToken && isHidden(element)
			if !hidden {
				tokens.NextIsNotRawText()
			}
			if kind == html.StartTagToken && isBracketedText(written, element) {
				out.write(written)
			} else {
				out.gap = max(out.gap, gapAround(element))
			}
		}
	}
}

func isHidden(element atom.Atom) bool {
	return element == atom.Script || element == atom.Style || element == atom.Iframe || element == atom.Noscript
}

// isBracketedText reports whether a start tag is really a ticker or a name, as in "<Acme Ltd>".
func isBracketedText(tag []byte, element atom.Atom) bool {
	return element == 0 && !bytes.ContainsAny(tag, "=:") && (tag[1] < 'a' || bytes.ContainsAny(tag, " @"))
}

// A gap is what separates two runs of text.
type gap int

const (
	noGap gap = iota
	spaceGap
	lineGap
)

func gapAround(element atom.Atom) gap {
	switch element {
	case atom.P, atom.Br, atom.Div, atom.Li, atom.Ul, atom.Ol, atom.Dl, atom.Dt, atom.Dd, atom.Hr,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Title, atom.Table, atom.Tr, atom.Caption,
		atom.Blockquote, atom.Pre, atom.Figure, atom.Figcaption, atom.Section, atom.Article, atom.Aside,
		atom.Header, atom.Footer, atom.Nav, atom.Main, atom.Address, atom.Details, atom.Summary, atom.Center:
		return lineGap
	case atom.Td, atom.Th, atom.Img, atom.Option, atom.Button, atom.Iframe, atom.Video, atom.Audio:
		return spaceGap
	}
	return noGap
}

// A textWriter collapses white space, as a browser does.
type textWriter struct {
	text []byte
	gap  gap // to write before the next character
}

func (w *textWriter) write(text []byte) {
	for _, c := range text {
		if c == ' ' || c == '\n' || c == '\t' {
			w.gap = max(w.gap, spaceGap)
			continue
		}
		switch w.gap {
		case spaceGap:
			w.text = append(w.text, ' ')
		case lineGap:
			w.text = append(w.text, '\n')
		}
		w.text = append(w.text, c)
		w.gap = noGap
	}
}
