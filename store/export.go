package store

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/trackerd/trackerd/stream"
)

// An Export names what there is to export.
type Export string

// The exports.
const (
	Events   Export = "events"   // by time and then desk, as a replay prints them
	Articles Export = "articles" // by desk, in order of arrival, with all that a replay needs
	Rejects  Export = "rejects"  // by desk, in order of arrival
)

// Exports lists the exports.
func Exports() []Export { return []Export{Events, Articles, Rejects} }

// partSize is about how many bytes of an export one transaction reads.
const partSize = 64 << 10

// Export writes JSON Lines of what is stored when it is called. It holds no
// transaction while it waits for w, so what retention deletes meanwhile is left out.
func (s *Store) Export(w io.Writer, what Export) error {
	var readers []partReader
	err := s.View(func(tx *Tx) error {
		switch what {
		case Events:
			readers = append(readers, tx.eventParts(addEventLine))
		case Articles:
			for _, d := range tx.Desks() {
				readers = append(readers, articleParts(d.Name, d.Accepted, d.Runs()))
			}
		case Rejects:
			for _, d := range tx.Desks() {
				readers = append(readers, rejectParts(d.Name, d.Rejected))
			}
		default:
			return fmt.Errorf("there is no export of %q; choose from %v", what, Exports())
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.writeParts(w, readers)
}

// A partReader adds its next lines to part, and none once it has reached its end.
type partReader func(tx *Tx, part *bytes.Buffer) error

func (s *Store) writeParts(w io.Writer, readers []partReader) error {
	var part bytes.Buffer
	for len(readers) > 0 {
		err := s.View(func(tx *Tx) error {
			defer tx.readAhead()()
			return readers[0](tx, &part)
		})
		if part.Len() == 0 {
			readers = readers[1:]
		}
		_, unwritten := part.WriteTo(w) // what came before any damage is still worth having
		if err := cmp.Or(err, unwritten); err != nil {
			return err
		}
	}
	return nil
}

// eventParts merges the desks' events, because the order in which desks
// commit is a matter of chance.
func (tx *Tx) eventParts(add func(*bytes.Buffer, Entry) error) partReader {
	var heads []Entry // each desk's next event
	for _, d := range tx.Desks() {
		if e, ok := tx.nextEvent(d.Name, 0); ok {
			heads = append(heads, e)
		}
	}
	last := tx.LastPosition()
	return func(tx *Tx, part *bytes.Buffer) error {
		for len(heads) > 0 && part.Len() < partSize {
			first := slices.MinFunc(heads, func(a, b Entry) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Desk, b.Desk)) })
			if err := add(part, first); err != nil {
				return err
			}
			heads = slices.DeleteFunc(heads, func(e Entry) bool { return e.Desk == first.Desk })
			if e, ok := tx.nextEvent(first.Desk, first.Position); ok && e.Position <= last {
				heads = append(heads, e)
			}
		}
		return nil
	}
}

func addEventLine(part *bytes.Buffer, e Entry) error {
	part.Write(e.JSON)
	return part.WriteByte('\n')
}

// nextEvent returns a desk's first event after a position.
func (tx *Tx) nextEvent(desk string, after uint64) (Entry, bool) {
	for e := range tx.deskEvents(desk, after) {
		return e, true
	}
	return Entry{}, false
}

func articleParts(desk string, last uint64, runs []stream.Span) partReader {
	var after uint64
	return func(tx *Tx, part *bytes.Buffer) error {
		for n, a := range tx.Desk(desk).Articles(after) {
			if n > last || part.Len() >= partSize {
				break
			}
			a.Windows, runs = runs, nil
			a.MarkPlain()
			if err := addLine(part, a); err != nil {
				return err
			}
			after = n
		}
		return nil
	}
}

func rejectParts(desk string, last uint64) partReader {
	// A record is shown as text, unless only base64 can hold its bytes.
	type line struct {
		Desk   string `json:"desk"`
		Origin string `json:"origin"`
		Reason string `json:"reason"`
		Text   string `json:"record,omitempty"`
		Bytes  []byte `json:"record_base64,omitempty"`
	}
	var after uint64
	return func(tx *Tx, part *bytes.Buffer) error {
		for k, data := range tx.Desk(desk).bucket(rejectsBucket).scan(numberKey(after+1), numberKey(last+1)) {
			if part.Len() >= partSize {
				break
			}
			reject := fromJSON[Reject](data)
			l := line{Desk: desk, Origin: reject.Origin, Reason: reject.Reason, Bytes: reject.Record}
			if utf8.Valid(l.Bytes) {
				l.Text = string(l.Bytes)
				l.Bytes = nil
			}
			if err := addLine(part, l); err != nil {
				return err
			}
			after = lastNumber(k)
		}
		return nil
	}
}

func addLine[T any](part *bytes.Buffer, value T) error {
	if err := json.MarshalWrite(part, value, jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	return part.WriteByte('\n')
}
