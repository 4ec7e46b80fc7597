package store

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"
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
	type head struct {
		Entry
		next func() (Entry, bool)
	}
	var heads []head
	for _, d := range tx.Desks() {
		next, stop := iter.Pull(d.events())
		defer stop()
		if e, ok := next(); ok {
			heads = append(heads, head{e, next})
		}
	}
	for len(heads) > 0 {
		i := 0
		for other := range heads {
			if heads[other].Time.Before(heads[i].Time) {
				i = other
			}
		}
		if _, err := out.Write(append(heads[i].JSON, '\n')); err != nil {
			return err
		}
		var ok bool
		if heads[i].Entry, ok = heads[i].next(); !ok {
			heads = slices.Delete(heads, i, i+1)
		}
	}
	return nil
}

// events yields the desk's events, oldest first.
func (d *Desk) events() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for e := range d.tx.Events(0) {
			if e.Desk == d.Name && !yield(e) {
				return
			}
		}
	}
}

func (tx *Tx) exportArticles(lines *jsontext.Encoder) error {
	for _, d := range tx.Desks() {
		runs := d.Runs()
		for _, a := range d.Articles(0) {
			a.Windows, runs = runs, nil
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
