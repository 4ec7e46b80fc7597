package stream

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// FromHTML returns the text that HTML shows, with a line for each block. It
// decodes once, so markup that the text quotes is still there afterwards.
func FromHTML(s string) string { return Tidy(unescape(stripMarkup(printable(s)))) }

// FromUntyped returns the text of a field that may hold HTML or plain text. What
// only resembles markup, such as "Ford <F>" or "a < b", stays.
func FromUntyped(s string) string {
	if hasMarkup(s) {
		return FromHTML(s)
	}
	return unescape(s)
}

func looksLikeHTML(s string) bool { return hasMarkup(s) || unescape(s) != s }

// Tidy returns plain text trimmed, in valid UTF-8, and with no control characters
// but tabs and line feeds. A second call changes nothing.
func Tidy(s string) string { return strings.TrimSpace(printable(s)) }

// TidyLine is Tidy on one line, with single spaces, as a title should be.
func TidyLine(s string) string {
	s = Tidy(s)
	if strings.ContainsAny(s, "\n\t") || strings.Contains(s, "  ") {
		return strings.Join(strings.Fields(s), " ")
	}
	return s
}

// unescape decodes character references. Unlike a browser it insists on their
// semicolon, or "?id=7&section=trade" would gain a section sign.
func unescape(s string) string {
	const longest = len("&CounterClockwiseContourIntegral;")
	var out strings.Builder
	done := 0
	for i := 0; ; i++ {
		next := strings.IndexByte(s[i:], '&')
		if next < 0 {
			break
		}
		i += next
		rest := s[i+1 : min(i+longest, len(s))]
		end := strings.IndexAny(rest, ";& ")
		if end < 0 || rest[end] != ';' {
			continue
		}
		reference := s[i : i+end+2]
		if text := html.UnescapeString(reference); text == ";" || !strings.HasSuffix(text, ";") {
			out.WriteString(s[done:i])
			out.WriteString(text)
			done = i + len(reference)
		}
	}
	if done == 0 {
		return s
	}
	out.WriteString(s[done:])
	return out.String()
}

// printable drops invisible characters, and composes accents with their letters.
func printable(s string) string {
	if isPrintable(s) {
		return s
	}
	if strings.Contains(s, "\x1b[") {
		s = colourCode().ReplaceAllString(s, "")
	}
	return norm.NFC.String(strings.Map(visible, strings.ReplaceAll(s, "\r\n", "\n")))
}

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[\d;]*m`) })

// isPrintable is the quick way out for nearly all text.
func isPrintable(s string) bool {
	for _, r := range s {
		if ' ' <= r && r <= '~' {
			continue
		}
		accent := '\u0300' <= r && r <= '\u036f' || r == '\u3099' || r == '\u309a'
		if accent || r == utf8.RuneError || (r < 'Ѐ' || r > 'џ') && visible(r) != r {
			return false
		}
	}
	return true
}

// visible returns what stands for r in plain text, or -1 for nothing.
func visible(r rune) rune {
	switch r {
	case '\n', '\t':
		return r
	case '\r', '\v', '\f', '\u0085', '\u2028', '\u2029':
		return '\n'
	case '\u00a0', '\u2007', '\u2009', '\u202f':
		return ' '
	case '\u00ad', '\u200b', '\u2060', '\ufeff': // these would split a word unseen
		return -1
	}
	if unicode.IsControl(r) {
		return -1
	}
	return r
}
