package store

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"time"
)

// KafkaSink is the kind, and the name, of the one sink that is not a hook.
const KafkaSink = "kafka"

// A Sink follows the event log: a hook, or the Kafka output. It holds no secret.
type Sink struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`   // a hook's preset, or "kafka"
	Target string `json:"target"` // a host or a topic
	Digest string `json:"-"`      // of a hook's URL, to tell it from others on its host

	Cursor    uint64    `json:"cursor"`              // the last position that it is done with
	Delivered uint64    `json:"delivered"`           // events, ever
	Failures  uint64    `json:"failures"`            // attempts, ever
	Sent      time.Time `json:"sent,omitzero"`       // the last delivery
	Failing   time.Time `json:"failing,omitzero"`    // since when it has been retrying
	NotBefore time.Time `json:"not_before,omitzero"` // the end of a Retry-After
	Error     string    `json:"error,omitempty"`     // the last one, while it matters
	Retired   bool      `json:"retired,omitzero"`    // it is no longer configured

	// These are counted when it is read.
	Behind  uint64 `json:"behind"`  // log entries after the cursor, whether or not it wants them
	Refused int    `json:"refused"` // deliveries that are kept for it
}

// Troubled reports whether the sink's last attempt failed. One that has
// delivered since has recovered, whatever refusals are still kept for it.
func (s Sink) Troubled() bool { return !s.Retired && s.Error != "" }

type sinkRecord struct {
	Sink    Sink   `json:"sink"`
	Digest  string `json:"digest"`
	Stopped string `json:"stopped"` // why nothing is posted to it
	Left    uint64 `json:"left"`    // the log's last position when it retired
	Gaps    []gap  `json:"gaps"`    // ahead of the cursor

	Briefed BriefingState `json:"briefed"`
	Recent  []RecentAlert `json:"told,omitempty"`
}

// A gap is the part of the log that was written while a sink was retired.
type gap struct {
	After uint64 `json:"after"`
	Until uint64 `json:"until"`
}

// Join makes a sink a reader of the log. With everything set it is owed all of
// the log. Otherwise it is owed what is logged while it has joined and not
// retired, so a new one starts from now. A known name keeps its cursor.
func (s *Store) Join(sink Sink, everything bool) error {
	return s.update(func(tx *Tx) error {
		r, known := getJSON[sinkRecord](tx.bucket(sinksBucket), nameKey(sink.Name))
		switch {
		case everything:
		case !known, r.Sink.Retired && r.Sink.Cursor >= r.Left:
			r.Sink.Cursor = tx.LastPosition()
		case r.Sink.Retired:
			r.Gaps = append(r.Gaps, gap{r.Left, tx.LastPosition()})
		}
		if r.Digest != sink.Digest {
			r.Sink.NotBefore, r.Stopped = time.Time{}, ""
		}
		r.Digest = sink.Digest
		r.Sink.Name = sink.Name
		r.Sink.Kind = sink.Kind
		r.Sink.Target = sink.Target
		r.Sink.Retired = false
		return tx.put(sinksBucket, nameKey(sink.Name), toJSON(r))
	})
}

// Retire stops a sink, if there is one of that name, from holding back retention.
func (s *Store) Retire(name string) error {
	return s.update(func(tx *Tx) error {
		return tx.editSink(name, func(r *sinkRecord) {
			if !r.Sink.Retired {
				r.Sink.Retired = true
				r.Left = tx.LastPosition()
			}
		})
	})
}

func (tx *Tx) editSink(name string, edit func(*sinkRecord)) error {
	r, known := getJSON[sinkRecord](tx.bucket(sinksBucket), nameKey(name))
	if !known {
		return nil
	}
	edit(&r)
	return tx.put(sinksBucket, nameKey(name), toJSON(r))
}

// Unsent returns a sink, and up to limit of the entries that it is owed.
func (s *Store) Unsent(name string, limit int) (sink Sink, entries []Entry, err error) {
	return s.unsentAfter(name, 0, limit)
}

// UnsentAfter returns up to limit of the entries that a sink is owed, after a position.
func (s *Store) UnsentAfter(name string, after uint64, limit int) ([]Entry, error) {
	_, entries, err := s.unsentAfter(name, after, limit)
	return entries, err
}

func (s *Store) unsentAfter(name string, after uint64, limit int) (sink Sink, entries []Entry, err error) {
	err = s.View(func(tx *Tx) error {
		r, known := getJSON[sinkRecord](tx.bucket(sinksBucket), nameKey(name))
		if !known {
			return errors.New("no sink has joined as " + name)
		}
		sink = r.Sink
		for e := range tx.Events(max(sink.Cursor, after)) {
			if slices.ContainsFunc(r.Gaps, func(g gap) bool { return g.After < e.Position && e.Position <= g.Until }) {
				continue
			}
			entries = append(entries, e)
			if len(entries) == limit {
				break
			}
		}
		return nil
	})
	return sink, entries, err
}

// An Attempt is what came of a sink's turn at the log.
type Attempt struct {
	At        time.Time
	Cursor    uint64        // the last position that it is done with, if it has moved
	Recent    []RecentAlert // as of Cursor
	Delivered int
	Error     string    // why it has to try again
	NotBefore time.Time // and when
}

// Advance records an attempt.
func (s *Store) Advance(name string, a Attempt) error {
	return s.update(func(tx *Tx) error {
		return tx.editSink(name, func(r *sinkRecord) {
			sink := &r.Sink
			if a.Cursor > sink.Cursor {
				r.Recent = a.Recent
			}
			sink.Cursor = max(sink.Cursor, a.Cursor)
			sink.NotBefore = a.NotBefore.UTC()
			r.Gaps = slices.DeleteFunc(r.Gaps, func(g gap) bool { return g.Until <= sink.Cursor })
			if a.Delivered > 0 {
				sink.Delivered += uint64(a.Delivered)
				sink.Sent = a.At.UTC()
				sink.Error, r.Briefed.Error = "", ""
			}
			if a.Error == "" {
				sink.Failing = time.Time{}
				return
			}
			sink.Failures++
			sink.Error = a.Error
			if sink.Failing.IsZero() {
				sink.Failing = a.At.UTC()
			}
		})
	})
}

// Sinks returns every sink, except the retired ones that left nothing behind.
func (s *Store) Sinks() (sinks []Sink, err error) {
	err = s.View(func(tx *Tx) error {
		for _, r := range allJSON[sinkRecord](tx.bucket(sinksBucket)) {
			sink, last := r.Sink, tx.LastPosition()
			if sink.Retired {
				last = r.Left
			}
			sink.Digest = r.Digest
			sink.Behind = last - sink.Cursor
			for range tx.bucket(refusedBucket).scan(refusalKeys(sink.Name, 0)) {
				sink.Refused++
			}
			if sink.Failing.IsZero() && sink.Refused == 0 {
				sink.Error = r.Stopped
			}
			sink.Error = cmp.Or(sink.Error, r.Briefed.Error)
			if !sink.Retired || sink.Refused > 0 || sink.Behind > 0 && !sink.Failing.IsZero() {
				sinks = append(sinks, sink)
			}
		}
		return nil
	})
	slices.SortFunc(sinks, func(a, b Sink) int { return strings.Compare(a.Name, b.Name) })
	return sinks, err
}

// unsent returns the first position that some sink still needs. Retention
// deletes only below it.
func unsent(tx *Tx) uint64 {
	first := uint64(math.MaxUint64)
	for _, r := range allJSON[sinkRecord](tx.bucket(sinksBucket)) {
		if !r.Sink.Retired {
			first = min(first, r.Sink.Cursor+1)
		}
	}
	return first
}
