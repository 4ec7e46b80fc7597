package store

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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

// Export writes JSON Lines, all from one commit.
func (s *Store) Export(w io.Writer, what Export) error {
	out := bufio.NewWriterSize(w, 1<<16)
	lines := jsontext.NewEncoder(out, jsontext.AllowInvalidUTF8(true))
	err := s.View(func(tx *Tx) error {
		defer tx.readAhead()()
		switch what {
		case Events:
			return tx.exportEvents(out)
		case Articles:
			return tx.exportArticles(lines)
		case Rejects:
			return tx.exportRejects(lines)
		}
		return fmt.Errorf("there is no export of %q; choose from %v", what, Exports())
	})
	return cmp.Or(err, out.Flush())
}

// exportEvents merges the desks' events, because the order in which desks
// commit is a matter of chance.
func (tx *Tx) exportEvents(out *bufio.Writer) error {
	var heads []Entry // each desk's next event
	for _, d := range tx.Desks() {
		if e, ok := tx.nextEvent(d.Name, 0); ok {
			heads = append(heads, e)
		}
	}
	for len(heads) > 0 {
		first := slices.MinFunc(heads, func(a, b Entry) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Desk, b.Desk)) })
		if _, err := out.Write(append(first.JSON, '\n')); err != nil {
			return err
		}
		heads = slices.DeleteFunc(heads, func(e Entry) bool { return e.Desk == first.Desk })
		if e, ok := tx.nextEvent(first.Desk, first.Position); ok {
			heads = append(heads, e)
		}
	}
	return nil
}

// nextEvent returns a desk's first event after a position. iter.Pull would read
// on another stack, where guard cannot tell damage from a bug.
func (tx *Tx) nextEvent(desk string, after uint64) (Entry, bool) {
	for e := range tx.deskEvents(desk, after) {
		return e, true
	}
	return Entry{}, false
}

func (tx *Tx) exportArticles(lines *jsontext.Encoder) error {
	for _, d := range tx.Desks() {
		runs := d.Runs()
		for _, a := range d.Articles(0) {
			a.Windows, runs = runs, nil
			a.MarkPlain()
			if err := json.MarshalEncode(lines, a); err != nil {
				return err
			}
		}
	}
	return nil
}

func (tx *Tx) exportRejects(lines *jsontext.Encoder) error {
	// A record is shown as text, unless only base64 can hold its bytes.
	type line struct {
		Desk   string `json:"desk"`
		Origin string `json:"origin"`
		Reason string `json:"reason"`
		Text   string `json:"record,omitempty"`
		Bytes  []byte `json:"record_base64,omitempty"`
	}
	for _, d := range tx.Desks() {
		for reject := range d.Rejects() {
			l := line{Desk: d.Name, Origin: reject.Origin, Reason: reject.Reason, Bytes: reject.Record}
			if utf8.Valid(l.Bytes) {
				l.Text, l.Bytes = string(l.Bytes), nil
			}
			if err := json.MarshalEncode(lines, l); err != nil {
				return err
			}
		}
	}
	return nil
}
