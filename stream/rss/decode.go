package rss

import (
	"bytes"
	"mime"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var declaredCharset = regexp.MustCompile(`^<\?xml[^>]*?encoding\s*=\s*["']\s*([\w.:-]+)`)

// decode returns a document as UTF-8, with invalid bytes replaced. The label is
// taken in the order of RFC 7303: byte order mark, header, XML declaration.
func decode(data []byte, contentType string) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(declaredEncoding(data, contentType).NewDecoder()), data)
	return string(text), err
}

func declaredEncoding(data []byte, contentType string) encoding.Encoding {
	_, parameters, _ := mime.ParseMediaType(contentType) // a bad header names no charset
	if named, _ := charset.Lookup(parameters["charset"]); named != nil {
		return named
	}
	if start := bytes.Index(data, []byte("<?xml")); start >= 0 {
		if match := declaredCharset.FindSubmatch(data[start:]); match != nil {
			// A declaration that could be read as ASCII is not UTF-16, whatever it says.
			if named, name := charset.Lookup(string(match[1])); named != nil && !strings.HasPrefix(name, "utf-16") {
				return named
			}
		}
	}
	return unicode.UTF8
}

var numericReference = regexp.MustCompile(`&#(?:\d+|x[[:xdigit:]]+);`)

// dropForbidden removes the characters that XML 1.0 forbids, whether they are
// written out or as references. One of them would stop the parser.
func dropForbidden(text string) string {
	return numericReference.ReplaceAllStringFunc(strings.Map(xmlRune, text), func(ref string) string {
		code, _ := strconv.ParseInt(ref[len("&#"):len(ref)-1], 10, 32)
		if ref[2] == 'x' {
			code, _ = strconv.ParseInt(ref[len("&#x"):len(ref)-1], 16, 32)
		}
		switch xmlRune(rune(code)) { // the parser leaves too large a number as text
		case -1:
			return ""
		case ' ':
			return " "
		}
		return ref
	})
}

// xmlRune returns what stands for r in XML, or -1 for nothing.
func xmlRune(r rune) rune {
	switch {
	case r == '\v', r == '\f': // word processors' line and page breaks
		return ' '
	case r < ' ' && r != '\t' && r != '\n' && r != '\r', r == 0xFFFE, r == 0xFFFF:
		return -1
	}
	return r
}
