package file

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/trackerd/trackerd/stream"
)

// A text is an input, unzipped and in UTF-8.
type text struct {
	io.Reader
	head    []byte // what Reader starts with
	decoded bool   // a byte order mark or the user has settled the encoding
}

func openText(r io.Reader, label string) (text, error) {
	raw := bufio.NewReader(r)
	magic, _ := raw.Peek(4) // an error comes back with the next read
	if bytes.HasPrefix(magic, []byte("\x1f\x8b")) {
		unzipped, err := gzip.NewReader(raw)
		if err != nil {
			return text{}, fmt.Errorf("the file is damaged: %w", err)
		}
		raw = bufio.NewReader(unzipped)
		magic, _ = raw.Peek(4)
	}
	switch string(magic) {
	case "PK\x03\x04", "\xd0\xcf\x11\xe0":
		return text{}, errors.New("this is a workbook or a zip archive; save it as CSV, or unpack it")
	case "PAR1", "%PDF", "\x28\xb5\x2f\xfd", "\xfd7zX", "BZh9":
		return text{}, errors.New("this is not text; convert or unpack it to JSON Lines or CSV")
	}

	mayHaveMark := len(magic) > 0 && (magic[0] == 0xef || magic[0] >= 0xfe)
	t := text{Reader: raw, decoded: label != "" || mayHaveMark}
	if t.decoded {
		charset, err := htmlindex.Get(cmp.Or(label, "utf-8"))
		if err != nil {
			return text{}, fmt.Errorf("unknown encoding %q; use a name such as windows-1252", label)
		}
		if charset == unicode.UTF8 {
			charset = encoding.Nop // leave bad bytes to be reported
		}
		t.Reader = transform.NewReader(raw, unicode.BOMOverride(charset.NewDecoder()))
	}

	head, err := io.ReadAll(io.LimitReader(t.Reader, headSize))
	if err != nil {
		return text{}, explainReadError(err)
	}
	count := func(s string) int { return bytes.Count(head, []byte(s)) }
	if count("\x00") > len(head)/4 { // UTF-16 with no byte order mark
		return text{}, stream.ErrNotUTF8
	}
	t.head = head
	t.Reader = io.MultiReader(bytes.NewReader(head), t.Reader)
	if count("\r") > 2*count("\r\n")+count("\n") { // most lines end in a carriage return alone
		t.head = bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
		t.Reader = macLines{t.Reader}
	}
	return t, nil
}

var errCutShort = errors.New("the file is cut short")

func explainReadError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}

// macLines reads lines that end in a carriage return, as Excel for Mac saves them.
type macLines struct{ io.Reader }

func (m macLines) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	for i, c := range p[:n] {
		if c == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
