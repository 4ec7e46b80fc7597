package file

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/trackerd/trackerd/stream"
)

// junkLines is how far down the start of JSON or XML is looked for.
const junkLines = 5

// jsonStart returns where JSON records start within the first few lines, or -1.
func jsonStart(head []byte) int {
	rest := head
	for range junkLines {
		rest = bytes.TrimLeft(rest, " \t\r\n")
		if len(rest) > 0 {
			switch second := bytes.TrimLeft(rest[1:], " \t\r\n"); string(rest[:1]) + string(second[:min(1, len(second))]) {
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
	f := format{cut: cutLine, decode: (*stream.Decoder).Decode}
	start := jsonStart(head)
	if start < 0 {
		return f
	}
	head = head[start:]
	var d document
	if offset, depth := findList(head, decoder); depth > 0 {
		f.skip, d = start+offset, document{wrappers: depth, arrays: 1}
	} else if head[0] == '{' && !isIndented(head) {
		return f
	}
	f.cut, f.cutShort = d.cut, func() bool { return d.arrays > 0 }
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
	if list = bytes.TrimSpace(list); len(list) == 0 || list[0] != '{' {
		return false
	}
	_, err := decoder.Decode(list[:closeOf(list, 0)]) // one too long to see passes
	return !errors.Is(err, stream.ErrNoText)
}

func cutLine(data []byte, last bool) (n int, isRecord bool) {
	if n = bytes.IndexByte(data, '\n') + 1; n == 0 && last {
		n = len(data)
	}
	return n, !isRemark(data[:n])
}

// isRemark reports whether a line is blank, a comment or a Markdown fence.
func isRemark(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("```"))
}

// A document is cut by matching braces, and not by parsing, so that a mistake
// inside one object costs no other.
type document struct {
	wrappers int // the objects that are open around the list
	arrays   int // that are open
}

func (d *document) cut(data []byte, last bool) (n int, isRecord bool) {
	switch data[0] {
	case ' ', '\t', '\r', '\n', ',':
		return 1, false
	case '[':
		d.arrays++
		return 1, false
	case ']':
		if n = 1; d.wrappers > 0 && d.arrays == 1 {
			n = closeOf(data, d.wrappers)
		}
		if n > 0 {
			if d.arrays--; d.arrays == 0 {
				d.wrappers = 0
			}
			return n, false
		}
	case '#', '/', '`':
		return cutLine(data, last)
	case '{':
		n = closeOf(data, 0)
	default:
		n = max(0, bytes.IndexAny(data, ",\n{]"))
	}
	if n == 0 && last {
		n, d.arrays = len(data), 0 // this record's fault says it all
	}
	return n, true
}

// closeOf returns the length of data up to the brace that leaves no object
// open, or zero. A string ends with its line, if no quote has ended it.
func closeOf(data []byte, open int) int {
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '{':
			open++
		case '}':
			if open--; open == 0 {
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
