package stream

import (
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// FromHTML returns the text that HTML shows, with a line for each block. It
// decodes once, so markup that the text quotes is still there afterwards.
func FromHTML(s string) string { return Tidy(unescape(stripMarkup(normalize(s)))) }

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
func Tidy(s string) string { return strings.TrimSpace(normalize(s)) }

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
	if !strings.Contains(s, "&") {
		return s
	}
	return characterReference.ReplaceAllStringFunc(s, func(reference string) string {
		text := html.UnescapeString(reference)
		if text != ";" && strings.HasSuffix(text, ";") { // only the start of the name is known, as in "&notes;"
			return reference
		}
		return text
	})
}

var characterReference = regexp.MustCompile(`&#?\w+;`)

// normalize drops invisible characters, and composes accents with their letters.
func normalize(s string) string {
	if isNormalized(s) {
		return s
	}
	s = colourCode.ReplaceAllString(s, "")
	return norm.NFC.String(strings.Map(plainRune, strings.ReplaceAll(s, "\r\n", "\n")))
}

var colourCode = regexp.MustCompile(`\x1b\[[\d;]*m`)

// isNormalized reports whether text needs no change, as nearly all does. Asking
// first saves about 6% of a whole clustering run.
func isNormalized(s string) bool {
	for _, r := range s {
		if ' ' <= r && r <= '~' {
			continue
		}
		accent := '\u0300' <= r && r <= '\u036f' || r == '\u3099' || r == '\u309a'
		if accent || r == utf8.RuneError || plainRune(r) != r {
			return false
		}
	}
	return true
}

// plainRune returns what stands for r in plain text, or -1 for nothing.
func plainRune(r rune) rune {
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
