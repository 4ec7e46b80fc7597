package rss

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind int

const (
	content tokenKind = iota // text, CDATA, or an element with nothing in it
	startTag
	endTag
)

type token struct {
	kind   tokenKind
	name   string
	text   string
	offset int
}

// tokens cuts XML at its tags, and never fails. Comments and declarations
// become empty content, and a "<" that opens nothing is escaped.
func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for offset := 0; offset < len(text); {
			t, size := next(text[offset:])
			t.offset, offset = offset, offset+size
			if !yield(t) {
				return
			}
		}
	}
}

// next returns the first token of s, and how much of s it took.
func next(s string) (token, int) {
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
	if t, ok := tag(s); ok {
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

// tag returns the start or end tag that opens s, if one does.
func tag(s string) (t token, ok bool) {
	inside, _, _ := strings.Cut(s[1:], "<")
	end := tagEnd(inside)
	if end < 0 {
		return token{}, false
	}
	t = token{kind: startTag, text: s[:end+2]}
	if inside, ok = strings.CutPrefix(inside[:end], "/"); ok {
		t.kind = endTag
	} else if inside, ok = strings.CutSuffix(inside, "/"); ok {
		t.kind = content
	}
	attributes := strings.TrimLeftFunc(inside, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.:", r)
	})
	t.name = inside[:len(inside)-len(attributes)]
	first, _ := utf8.DecodeRuneInString(t.name)
	return t, (unicode.IsLetter(first) || first == '_') && (attributes == "" || attributes[0] <= ' ')
}

// tagEnd returns the index of the first ">" that is in no attribute's value.
func tagEnd(s string) int {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '>':
			return i
		case '"', '\'':
			i += 1 + strings.IndexByte(s[i+1:], s[i])
		}
	}
	return -1
}
