package store

import (
	"bytes"
	"iter"
	"math"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/trackerd/trackerd/lineage"
)

// An Entry is an event in the log, which is also the outbox.
type Entry struct {
	Position uint64 // across all desks, from 1, in order of commit
	Desk     string
	Type     lineage.Type
	Subject  string
	Article  string // the id of the one that is Filed
	Time     time.Time
	CatchUp  bool   // raised by a first read of old records, so it pages nobody
	JSON     []byte // the exact bytes to send
}

// Event decodes the entry.
func (e Entry) Event() (event lineage.Event, err error) {
	err = json.Unmarshal(e.JSON, &event)
	return event, err
}

// NewEntry encodes an event, once and for every reader.
func NewEntry(e *lineage.Event, catchUp bool) (Entry, error) {
	data, err := json.Marshal(e, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	entry := Entry{Desk: e.Desk, Type: e.Type, Subject: e.Subject, Time: e.Time, CatchUp: catchUp, JSON: data}
	if e.Type == lineage.Filed {
		entry.Article = e.Data.Article.ID
	}
	return entry, err
}

func (e Entry) pack() record {
	head := record(nil).text(e.Desk).text(string(e.Type)).text(e.Subject).time(e.Time).bool(e.CatchUp)
	if e.Type == lineage.Filed {
		head = head.text(e.Article)
	}
	return append(record(nil).text(string(head)), e.JSON...)
}

func unpackEntry(k, data []byte) Entry {
	r := read(data)
	size := r.count()
	head, event := read(data[r.at:r.at+size]), data[r.at+size:]
	e := Entry{
		Position: lastNumber(k), Desk: head.text(), Type: lineage.Type(head.text()), Subject: head.text(),
		Time: head.time(), CatchUp: head.bool(), JSON: bytes.Clone(event),
	}
	if e.Type == lineage.Filed {
		e.Article = head.text()
	}
	return e
}

func entries(log iter.Seq2[[]byte, []byte]) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for k, data := range log {
			if !yield(unpackEntry(k, data)) {
				return
			}
		}
	}
}

// LastPosition returns the position of the last event, or 0.
func (tx *Tx) LastPosition() uint64 {
	if log := tx.bucket(eventsBucket).bolt; log != nil {
		return log.Sequence()
	}
	return 0
}

// Events yields the events after a position, oldest first. To follow the log,
// wait on Store.Changed between reads.
func (tx *Tx) Events(after uint64) iter.Seq[Entry] {
	return entries(tx.log(after))
}

// deskEvents is Events for one desk.
func (tx *Tx) deskEvents(desk string, after uint64) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for e := range tx.Events(after) {
			if e.Desk == desk && !yield(e) {
				return
			}
		}
	}
}

// EventsBefore yields the events before a position, newest first.
func (tx *Tx) EventsBefore(before uint64) iter.Seq[Entry] {
	return entries(tx.logBack(before))
}

// TopicEvents yields a topic's own events, oldest first. Its articles' are not among them.
func (tx *Tx) TopicEvents(id string) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for k := range tx.bucket(subjectsBucket).scan(nameKey(id), nameKey(id).number(math.MaxUint64)) {
			if !yield(unpackEntry(k, tx.bucket(eventsBucket).get(tail(k, 8)))) {
				return
			}
		}
	}
}
