package store

import (
	"bytes"
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
)

// A Firing alert has been delivered, and is to be repeated until it ends.
type Firing struct {
	Event lineage.Event `json:"event"`
	Since time.Time     `json:"since"`
	Until time.Time     `json:"until"`
}

// Fire keeps a sink's alert, in place of any earlier one with that identity.
func (s *Store) Fire(sink, identity string, f Firing) error {
	return s.update(func(tx *Tx) error {
		return tx.put(firingBucket, slices.Concat(nameKey(sink), nameKey(identity)), toJSON(f))
	})
}

// Firing returns a sink's alerts that end after the given time.
func (s *Store) Firing(sink string, at time.Time) (alerts []Firing, err error) {
	err = s.View(func(tx *Tx) error {
		for k, data := range tx.bucket(firingBucket).scan(nil, nil) {
			if f := fromJSON[Firing](data); bytes.HasPrefix(k, nameKey(sink)) && f.Until.After(at) {
				alerts = append(alerts, f)
			}
		}
		return nil
	})
	return alerts, err
}

// Prolong forgets the alerts that had ended by the given time, and makes the
// rest of a sink's end later by a delay, which may be zero.
func (s *Store) Prolong(sink string, at time.Time, delay time.Duration) error {
	return s.update(func(tx *Tx) error {
		changes := writes{}
		for k, data := range tx.bucket(firingBucket).scan(nil, nil) {
			switch f := fromJSON[Firing](data); {
			case !f.Until.After(at):
				changes[string(k)] = nil
			case delay > 0 && bytes.HasPrefix(k, nameKey(sink)):
				f.Until = f.Until.Add(delay)
				changes[string(k)] = toJSON(f)
			}
		}
		return write(tx.bolt, firingBucket, changes)
	})
}
