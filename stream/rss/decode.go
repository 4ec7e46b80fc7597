package rss

import (
	"bytes"
	"mime"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^<\?xml[^>]*?encoding\s*=\s*["']\s*([\w.:-]+)`)
})

// decode returns a document as UTF-8, with invalid bytes replaced. The label is
// taken in the order of RFC 7303: byte order mark, header, XML declaration.
func decode(data []byte, contentType string) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(labelled(data, contentType).NewDecoder()), data)
	return string(text), err
}

func labelled(data []byte, contentType string) encoding.Encoding {
	_, parameters, _ := mime.ParseMediaType(contentType) // a bad header names no charset
	if named, _ := charset.Lookup(parameters["charset"]); named != nil {
		return named
	}
	if start := bytes.Index(data, []byte("<?xml")); start >= 0 {
		if match := declaration().FindSubmatch(data[start:]); match != nil {
			// A declaration that could be read as ASCII is not UTF-16, whatever it says.
			if named, name := charset.Lookup(string(match[1])); named != nil && !strings.HasPrefix(name, "utf-16") {
				return named
			}
		}
	}
	return unicode.UTF8
}

var reference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`&#(?:\d+|x[[:xdigit:]]+);`)
})

// dropForbidden removes the characters that XML 1.0 forbids, whether they are
// written out or as references. One of them would stop the parser.
func dropForbidden(text string) string {
	return reference().ReplaceAllStringFunc(strings.Map(allowed, text), func(ref string) string {
		digits, base := ref[2:len(ref)-1], 10
		if digits[0] == 'x' {
			digits, base = digits[1:], 16
		}
		code, _ := strconv.ParseInt(digits, base, 32) // too large a number is left as text by the parser
		switch allowed(rune(code)) {
		case -1:
			return ""
		case ' ':
			return " "
		}
		return ref
	})
}

func allowed(r rune) rune {
	switch {
	case r == '\v', r == '\f': // word processors' line and page breaks
		return ' '
	case r < ' ' && r != '\t' && r != '\n' && r != '\r', r == 0xFFFE, r == 0xFFFF:
		return -1
	}
	return r
}
