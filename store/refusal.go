package store

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
)

// ErrRetired is in the error for a resend to a hook that is no longer configured.
var ErrRetired = errors.New("the hook was removed from the config")

// A Refusal is a delivery that a hook would not take. It has its own copy of
// the event, so it outlasts any retention.
type Refusal struct {
	Sink     string        `json:"hook"`
	Position uint64        `json:"position"`
	At       time.Time     `json:"at"`
	Reason   string        `json:"reason"`
	Queued   bool          `json:"queued"` // to be sent again
	Event    lineage.Event `json:"event"`

	Dismissed time.Time `json:"dismissed,omitzero"`
}

// Headline says in a line what was refused.
func (r Refusal) Headline() string {
	if r.Event.Data.Report == nil {
		return string(r.Event.Type)
	}
	return r.Event.Data.Headline
}

// dismissedFor is how long, at least, a dismissed refusal can be brought back.
const dismissedFor = 30 * 24 * time.Hour

// refusalKeys returns the range of a sink's refusal at a position. An empty
// name stands for every sink, and position 0 for all of a sink's refusals.
func refusalKeys(sink string, position uint64) (from, to []byte) {
	switch {
	case sink == "":
		return nil, nil
	case position == 0:
		return nameKey(sink), nameKey(sink).number(math.MaxUint64)
	}
	return nameKey(sink).number(position), nameKey(sink).number(position + 1)
}

// Refuse keeps a refusal, in place of any earlier one of the same delivery.
func (s *Store) Refuse(r Refusal) error {
	defer s.signalChange()
	return s.update(func(tx *Tx) error {
		k := string(nameKey(r.Sink).number(r.Position))
		queue := writes{k: nil}
		if r.Queued {
			queue[k] = present
		}
		return errors.Join(
			write(tx.bolt, refusedBucket, writes{k: toJSON(r)}),
			write(tx.bolt, resendBucket, queue),
			tx.editSink(r.Sink, func(s *sinkRecord) {
				s.Sink.Failures++
				s.Sink.Error = r.Reason
			}),
		)
	})
}

func (tx *Tx) refusal(k []byte) Refusal {
	r := fromJSON[Refusal](tx.bucket(refusedBucket).get(k))
	r.Queued = tx.bucket(resendBucket).get(k) != nil && !tx.retired(r.Sink)
	return r
}

// Refusals returns each sink's refusals, oldest event first.
func (s *Store) Refusals() (refusals []Refusal, err error) {
	err = s.View(func(tx *Tx) error {
		for k := range tx.bucket(refusedBucket).scan(nil, nil) {
			refusals = append(refusals, tx.refusal(k))
		}
		return nil
	})
	return refusals, err
}

// Queued returns up to limit of the refusals that a sink is to send again.
func (s *Store) Queued(sink string, limit int) (refusals []Refusal, err error) {
	err = s.View(func(tx *Tx) error {
		for k := range tx.bucket(resendBucket).scan(refusalKeys(sink, 0)) {
			refusals = append(refusals, tx.refusal(k))
			if len(refusals) == limit {
				break
			}
		}
		return nil
	})
	return refusals, err
}

// Resend queues refusals to be sent again, and returns how many. An empty name
// stands for every sink, and position 0 for every position. A retired sink's
// are passed over, which is ErrRetired if there are no others.
func (s *Store) Resend(sink string, position uint64) (int, error) {
	var queued int
	var retired string
	_, err := s.editRefusals(refusedBucket, sink, position, func(tx *Tx, k []byte) error {
		name := tx.refusal(k).Sink
		if tx.retired(name) {
			retired = name
			return nil
		}
		queued++
		return errors.Join(tx.put(resendBucket, k, present), tx.editSink(name, func(r *sinkRecord) { r.Stopped = "" }))
	})
	if err == nil && queued == 0 && retired != "" {
		return 0, fmt.Errorf("%s: %w; run the daemon with a hook of that name and resend again, or dismiss its refusals", retired, ErrRetired)
	}
	return queued, err
}

func (tx *Tx) retired(sink string) bool {
	r, _ := getJSON[sinkRecord](tx.bucket(sinksBucket), nameKey(sink))
	return r.Sink.Retired
}

// Resent forgets a refusal that has now been delivered.
func (s *Store) Resent(sink string, position uint64) error {
	_, err := s.editRefusals(refusedBucket, sink, position, (*Tx).forgetRefusal)
	return err
}

func (tx *Tx) forgetRefusal(k []byte) error {
	gone := writes{string(k): nil}
	return errors.Join(write(tx.bolt, refusedBucket, gone), write(tx.bolt, resendBucket, gone))
}

// Dismiss sets refusals aside, chosen as for Resend, and returns how many.
func (s *Store) Dismiss(sink string, position uint64) (int, error) {
	now := time.Now().UTC()
	_, err := s.editRefusals(dismissedBucket, "", 0, func(tx *Tx, k []byte) error {
		dismissed := tx.bucket(dismissedBucket)
		if now.Sub(fromJSON[Refusal](dismissed.get(k)).Dismissed) < dismissedFor {
			return nil
		}
		return dismissed.deleteKeys([][]byte{k})
	})
	if err != nil {
		return 0, err
	}
	return s.editRefusals(refusedBucket, sink, position, func(tx *Tx, k []byte) error {
		r := tx.refusal(k)
		r.Queued, r.Dismissed = false, now
		return errors.Join(tx.put(dismissedBucket, k, toJSON(r)), tx.forgetRefusal(k))
	})
}

// Dismissed returns the refusals that can be brought back, last dismissed first.
func (tx *Tx) Dismissed() []Refusal {
	dismissed := allJSON[Refusal](tx.bucket(dismissedBucket))
	slices.SortStableFunc(dismissed, func(a, b Refusal) int { return b.Dismissed.Compare(a.Dismissed) })
	return dismissed
}

// Restore brings back dismissed refusals, chosen as for Resend, and returns how many.
func (s *Store) Restore(sink string, position uint64) (int, error) {
	return s.editRefusals(dismissedBucket, sink, position, func(tx *Tx, k []byte) error {
		dismissed := tx.bucket(dismissedBucket)
		r := fromJSON[Refusal](dismissed.get(k))
		r.Dismissed = time.Time{}
		return errors.Join(tx.put(refusedBucket, k, toJSON(r)), dismissed.deleteKeys([][]byte{k}))
	})
}

func (s *Store) editRefusals(bucket, sink string, position uint64, edit func(tx *Tx, k []byte) error) (int, error) {
	defer s.signalChange()
	var keys [][]byte
	err := s.update(func(tx *Tx) error {
		for k := range tx.bucket(bucket).scan(refusalKeys(sink, position)) {
			if position == 0 || lastNumber(k) == position {
				keys = append(keys, bytes.Clone(k))
			}
		}
		for _, k := range keys {
			if err := edit(tx, k); err != nil {
				return err
			}
		}
		return nil
	})
	return len(keys), err
}
