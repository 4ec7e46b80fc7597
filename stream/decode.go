package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Faults of a whole record.
var (
	ErrTooLong = fmt.Errorf("the record is over the limit of %d MiB", MaxRecord>>20)
	ErrNotUTF8 = errors.New("the text is not UTF-8")
)

// A Decoder turns records into clean articles. It reuses its buffers, so each
// goroutine needs its own.
type Decoder struct {
	fields  Fields
	columns map[string]Column
	found   [partCount]bool
	dates   dateParser
	record  record

	input  bytes.Buffer
	tokens jsontext.Decoder
	path   []byte // the keys of the names that lead to the current value
	text   []byte // the last string, unquoted
}

// NewDecoder returns a decoder for records laid out as fields says.
func NewDecoder(fields Fields) (*Decoder, error) {
	dates, err := fields.dateParser()
	if err != nil {
		return nil, err
	}
	return &Decoder{fields: fields, columns: fields.columns(), dates: dates}, nil
}

// Clone returns a decoder with the same settings, for another goroutine.
func (d *Decoder) Clone() *Decoder {
	return &Decoder{fields: d.fields, columns: d.columns, dates: d.dates}
}

// WithDateOrder returns a clone that reads dates such as 03/04/2026 in this order.
func (d *Decoder) WithDateOrder(order DateOrder) *Decoder {
	clone := d.Clone()
	clone.dates.order = order
	return clone
}

// DateClues returns what the last record said about the order of day and month.
func (d *Decoder) DateClues() DateClues { return d.dates.clues }

// MissingFields returns, sorted, the names in the decoders' common Fields that
// none of them has found in a record.
func MissingFields(decoders []*Decoder) []string {
	if len(decoders) == 0 {
		return nil
	}
	var missing []string
	for p, name := range decoders[0].fields.names() {
		found := slices.ContainsFunc(decoders, func(d *Decoder) bool { return d.found[p] })
		if name != nil && *name != "" && !found {
			missing = append(missing, *name)
		}
	}
	slices.Sort(missing)
	return missing
}

func (d *Decoder) startRecord() {
	d.record = record{}
	d.dates.clues = DateClues{}
	d.path = d.path[:0]
}

// Decode reads one JSON object. The article does not refer to its bytes.
func (d *Decoder) Decode(object []byte) (Article, error) {
	d.startRecord()
	switch {
	case len(object) > MaxRecord:
		return Article{}, ErrTooLong
	case !utf8.Valid(object):
		return Article{}, ErrNotUTF8
	}
	// The bytes are valid, so what is allowed here is half of a surrogate pair,
	// which JavaScript leaves when it cuts a summary inside an emoji.
	d.input = *bytes.NewBuffer(bytes.TrimPrefix(object, []byte("\ufeff")))
	d.tokens.Reset(&d.input, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if d.tokens.PeekKind() != '{' {
		return Article{}, errors.New(`not a JSON object such as {"title":"…"}`)
	}
	if err := d.readObject(); err != nil {
		return Article{}, jsonFault(err)
	}
	if len(bytes.Trim(d.tokens.UnreadBuffer(), " \t\r\n,")) > 0 {
		return Article{}, errors.New("text follows the JSON object; put each article on its own line")
	}
	return d.article()
}

func jsonFault(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON is cut short")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("bad JSON at byte %d: %w", syntax.ByteOffset+1, syntax.Err)
	}
	return err
}

// readObject reads an object, and those inside it. A field's name is the path to it.
func (d *Decoder) readObject() error {
	if _, err := d.tokens.ReadToken(); err != nil {
		return err
	}
	parent := len(d.path)
	for d.tokens.PeekKind() != '}' {
		name, err := d.tokens.ReadValue()
		if err != nil {
			return err
		}
		d.path = appendNameKey(d.path[:parent], d.unquote(name))
		if d.tokens.PeekKind() == '{' && d.tokens.StackDepth() < maxFieldDepth {
			err = d.readObject()
		} else {
			err = d.readValue(d.columns[string(d.path)])
		}
		if err != nil {
			return err
		}
	}
	_, err := d.tokens.ReadToken()
	return err
}

func (d *Decoder) readValue(c Column) error {
	d.found[c.part] = true
	if c.part != noPart && d.tokens.PeekKind() == '[' {
		return d.readArray(c)
	}
	value, err := d.tokens.ReadValue()
	switch {
	case err != nil || !d.record.wants(c):
	case c.part == backlogPart, c.part == plainPart:
		d.record.set(c, string(value))
	default:
		d.record.set(c, d.scalar(value))
	}
	return err
}

// readArray reads a list of labels, of paragraphs or of an export's windows. Of any
// other list it takes the first item.
func (d *Decoder) readArray(c Column) error {
	if c.part == windowsPart {
		value, err := d.tokens.ReadValue()
		if err == nil && json.Unmarshal(value, &d.record.windows) != nil {
			d.record.windows = nil // the record is not from an export, and means something else by the name
		}
		return err
	}
	if _, err := d.tokens.ReadToken(); err != nil {
		return err
	}
	var items []string
	for d.tokens.PeekKind() != ']' {
		value, err := d.tokens.ReadValue()
		if err != nil {
			return err
		}
		if item := d.scalar(value); item != "" {
			items = append(items, item)
		}
	}
	if len(items) > 0 && d.record.wants(c) {
		d.record.set(c, items[0])
		switch c.part {
		case labelsPart:
			d.record.labels = items
		case bodyPart:
			d.record.set(c, strings.Join(items, "\n"))
		}
	}
	_, err := d.tokens.ReadToken()
	return err
}

// scalar returns a string's text, and a number as written, so that a
// long numeric id keeps its digits. Anything else is blank.
func (d *Decoder) scalar(value jsontext.Value) string {
	switch value.Kind() {
	case '"':
		return string(d.unquote(value))
	case '0':
		return string(value)
	}
	return ""
}

// unquote returns the text of a valid JSON string, until the next call.
func (d *Decoder) unquote(quoted []byte) []byte {
	d.text, _ = jsontext.AppendUnquote(d.text[:0], quoted) // half of a surrogate pair becomes U+FFFD
	return d.text
}
