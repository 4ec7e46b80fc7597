package file

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/trackerd/trackerd/stream"
)

// jsonStart returns where JSON records start within the first few lines, or -1.
func jsonStart(head []byte) int {
	const space = " \t\r\n"
	rest := head
	for range maxJunkLines {
		rest = bytes.TrimLeft(rest, space)
		if len(rest) == 0 {
			break
		}
		if next := bytes.TrimLeft(rest[1:], space); len(next) > 0 {
			switch string([]byte{rest[0], next[0]}) {
			case `{"`, "{}", "[{", "[]":
				return len(head) - len(rest)
			}
		}
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	return -1
}

// jsonFormat tells JSON Lines from a document: an array, indented objects one
// after another, or an object with the list of articles inside it.
func jsonFormat(head []byte, decoder *stream.Decoder) format {
	f := format{split: splitLine, decode: (*stream.Decoder).Decode}
	start := jsonStart(head)
	if start < 0 {
		return f
	}
	head = head[start:]
	var d document
	if offset, depth := findList(head, decoder); depth > 0 {
		f.headerSize = start + offset
		d = document{openWrappers: depth, openArrays: 1}
	} else if head[0] == '{' && !isIndented(head) {
		return f
	}
	f.split = d.split
	f.cutShort = func() bool { return d.openArrays > 0 }
	return f
}

// isIndented reports whether the first object goes on past its first line, as
// opposed to being a damaged line of JSON Lines.
func isIndented(head []byte) bool {
	line, rest, _ := bytes.Cut(head, []byte("\n"))
	rest = bytes.TrimSpace(rest)
	return len(bytes.TrimSpace(line)) == 1 || len(rest) > 0 && rest[0] == '"' && !jsontext.Value(line).IsValid()
}

// findList looks in an API's answer, such as {"status":"ok","articles":[…]},
// for the articles. It returns where they start, and inside how many objects.
func findList(head []byte, decoder *stream.Decoder) (offset, depth int) {
	lists := []string{"articles", "items", "data", "results", "records", "rows", "docs", "documents", "news", "feed", "posts", "entries", "stories"}
	if head[0] != '{' {
		return 0, 0
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(head), jsontext.AllowDuplicateNames(true))
	for {
		token, err := tokens.ReadToken()
		if err != nil || tokens.StackDepth() == 0 {
			return 0, 0
		}
		if tokens.PeekKind() != '[' {
			continue
		}
		named := token.Kind() == '"' && slices.Contains(lists, strings.ToLower(token.String()))
		before := head[:tokens.InputOffset()]
		depth = tokens.StackDepth()
		_, err = tokens.ReadValue() // the head may well end inside it
		offset = len(before) + bytes.IndexByte(head[len(before):], '[') + 1
		if named && startsWithArticle(head[offset:], decoder) {
			// An article may list related ones, but it has a body or a link of its own.
			outer, _ := decoder.Decode(slices.Concat(before, []byte(":0"), bytes.Repeat([]byte("}"), depth)))
			if outer.Body == "" && outer.URL == "" {
				return offset, depth
			}
		}
		if err != nil {
			return 0, 0
		}
	}
}

func startsWithArticle(list []byte, decoder *stream.Decoder) bool {
	list = bytes.TrimSpace(list)
	if len(list) == 0 || list[0] != '{' {
		return false
	}
	_, err := decoder.Decode(list[:objectEnd(list, 0)]) // an object that is longer than the head counts as an article
	return !errors.Is(err, stream.ErrNoText)
}

func splitLine(data []byte, atEnd bool) (n int, isRecord bool) {
	n = bytes.IndexByte(data, '\n') + 1
	if n == 0 && atEnd {
		n = len(data)
	}
	return n, !isComment(data[:n])
}

// isComment reports whether a line is blank, a comment or a Markdown fence.
func isComment(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("```"))
}

// A document is JSON that is not laid out an object a line. It is split by
// matching braces, since jsontext cannot go on after a syntax error, and a
// mistake inside one object must cost no other.
type document struct {
	openWrappers int // the objects around the list of articles
	openArrays   int
}

func (d *document) split(data []byte, atEnd bool) (n int, isRecord bool) {
	switch data[0] {
	case ' ', '\t', '\r', '\n', ',':
		return 1, false
	case '[':
		d.openArrays++
		return 1, false
	case ']':
		n = 1
		if d.openWrappers > 0 && d.openArrays == 1 { // the list has ended, so the rest of its wrappers is skipped
			n = objectEnd(data, d.openWrappers)
		}
		if n > 0 {
			d.openArrays--
			if d.openArrays == 0 {
				d.openWrappers = 0
			}
			return n, false
		}
	case '#', '/', '`':
		return splitLine(data, atEnd)
	case '{':
		n = objectEnd(data, 0)
	default:
		n = max(0, bytes.IndexAny(data, ",\n{]"))
	}
	if n == 0 && atEnd {
		d.openArrays = 0 // this record is reported as cut short, so the file need not be
		return len(data), true
	}
	return n, true
}

// objectEnd returns the length of data up to the brace that leaves no object
// open, or zero. A string ends with its line, if no quote has ended it.
func objectEnd(data []byte, open int) int {
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '{':
			open++
		case '}':
			open--
			if open == 0 {
				return i + 1
			}
		case '"':
			for i++; i < len(data) && data[i] != '"' && data[i] != '\n'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		}
	}
	return 0
}
