package rss

import (
	"iter"
	"regexp"
	"strings"
)

type tokenKind int

const (
	contentToken tokenKind = iota // text, CDATA, or an element with nothing in it
	startTag
	endTag
)

type token struct {
	kind   tokenKind
	name   string
	text   string
	offset int
}

func (t token) localName() string { return t.name[strings.IndexByte(t.name, ':')+1:] }

// tokens cuts XML at its tags. Unlike encoding/xml it never fails: comments and
// declarations become empty content, and a "<" that opens nothing is escaped.
func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for offset := 0; offset < len(text); {
			t, size := nextToken(text[offset:])
			t.offset = offset
			offset += size
			if !yield(t) {
				return
			}
		}
	}
}

// nextToken returns the first token of s, and how much of s it took.
func nextToken(s string) (token, int) {
	const cdata, comment = "<![CDATA[", "<!--"
	switch {
	case s[0] != '<':
		text, _, _ := strings.Cut(s, "<")
		return token{text: strings.ReplaceAll(text, "]]>", "")}, len(text)
	case strings.HasPrefix(s, cdata):
		if size := enclosed(s, cdata, "]]>"); size > 0 {
			return token{text: s[:size]}, size
		}
		return token{}, len(cdata)
	case strings.HasPrefix(s, comment):
		return token{}, max(enclosed(s, comment, "-->"), len(comment))
	case strings.HasPrefix(s, "<?"), strings.HasPrefix(s, "<!"):
		return token{}, max(enclosed(s, "<", ">"), len("<!"))
	}
	if t, ok := leadingTag(s); ok {
		return t, len(t.text)
	}
	return token{text: "&lt;"}, 1 // as in "growth of <2%" or "<ann@example.org>"
}

// enclosed returns the length of the construct that opens s, or 0 if it is not
// closed before another opens. An unclosed one must not swallow the next item.
func enclosed(s, opener, closer string) int {
	inside, _, _ := strings.Cut(s[len(opener):], opener)
	if end := strings.Index(inside, closer); end >= 0 {
		return len(opener) + end + len(closer)
	}
	return 0
}

// tagPattern captures an end tag's slash and the name. A ">" in quotes does not
// end the tag, and a quote that is never closed is an ordinary character.
var tagPattern = regexp.MustCompile(`^<(/?)([\pL_][\pL\p{Nd}_.:-]*)(?:/|\s(?:"[^"]*"|'[^']*'|[^>])*)?>`)

// leadingTag returns the tag that opens s, if one does.
func leadingTag(s string) (t token, ok bool) {
	inside, _, _ := strings.Cut(s[1:], "<")
	match := tagPattern.FindStringSubmatch(s[:1+len(inside)])
	if match == nil {
		return token{}, false
	}
	t = token{kind: startTag, name: match[2], text: match[0]}
	if match[1] == "/" {
		t.kind = endTag
	} else if strings.HasSuffix(t.text, "/>") {
		t.kind = contentToken
	}
	return t, true
}
