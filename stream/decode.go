package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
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

// maxPath is how many objects deep a field is looked for.
const maxPath = 4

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
	path   []byte // the folded names that lead to the current value
	text   []byte
}

// NewDecoder returns a decoder for records laid out as fields says.
func NewDecoder(fields Fields) (*Decoder, error) {
	dates, err := fields.dateParser()
	if err != nil {
		return nil, err
	}
	return &Decoder{fields: fields, columns: fields.columns(), dates: dates}, nil
}

// DateClues returns what the last record said about the order of day and month.
func (d *Decoder) DateClues() DateClues { return d.dates.clues }

// Missing returns the names given in Fields that no record so far has had.
func (d *Decoder) Missing() []string {
	var missing []string
	for p, name := range d.fields.names() {
		if name != nil && *name != "" && !d.found[p] {
			missing = append(missing, *name)
		}
	}
	return missing
}

// Decode reads one JSON object. The article does not refer to its bytes.
func (d *Decoder) Decode(object []byte) (Article, error) {
	d.record, d.dates.clues, d.path = record{}, DateClues{}, d.path[:0]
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
	if err := d.object(); err != nil {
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

func (d *Decoder) object() error {
	if _, err := d.tokens.ReadToken(); err != nil {
		return err
	}
	parent := len(d.path)
	for d.tokens.PeekKind() != '}' {
		name, err := d.tokens.ReadValue()
		if err != nil {
			return err
		}
		d.path = appendFolded(d.path[:parent], d.unquote(name))
		if d.tokens.PeekKind() == '{' && d.tokens.StackDepth() < maxPath {
			err = d.object()
		} else {
			err = d.value(d.columns[string(d.path)])
		}
		if err != nil {
			return err
		}
	}
	_, err := d.tokens.ReadToken()
	return err
}

func (d *Decoder) value(c Column) error {
	d.found[c.part] = true
	if c.part != noPart && d.tokens.PeekKind() == '[' {
		return d.array(c)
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

// array reads a list of labels, of paragraphs or of an export's windows. Of any
// other list it takes the first item.
func (d *Decoder) array(c Column) error {
	if c.part == windowsPart {
		value, err := d.tokens.ReadValue()
		if err == nil && json.Unmarshal(value, &d.record.windows) != nil {
			d.record.windows = nil // somebody else's field of that name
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

// unquote returns the text of a valid JSON string, until the next call. Bodies
// are long runs between line feeds and quotes, and copying those runs whole is
// several times as fast as the general way.
func (d *Decoder) unquote(quoted []byte) []byte {
	rest := quoted[1 : len(quoted)-1]
	for d.text = d.text[:0]; ; {
		i := bytes.IndexByte(rest, '\\')
		switch {
		case i < 0 && len(d.text) == 0:
			return rest
		case i < 0:
			d.text = append(d.text, rest...)
			return d.text
		case rest[i+1] == 'n':
			d.text = append(append(d.text, rest[:i]...), '\n')
		case rest[i+1] == '"':
			d.text = append(append(d.text, rest[:i]...), '"')
		default:
			d.text, _ = jsontext.AppendUnquote(d.text[:0], quoted) // half a pair becomes U+FFFD
			return d.text
		}
		rest = rest[i+2:]
	}
}
