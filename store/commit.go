package store

import (
	"errors"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/trackerd/trackerd/lineage"
)

// writes are values by key. A nil value deletes.
type writes map[string][]byte

// present is the value of a key that needs no value.
var present = []byte{}

// Commit stores the journals whole and empties them, or else stores nothing
// and leaves them as they were, to be tried again. It is the one commit point.
func (s *Store) Commit(journals ...*Journal) error {
	for _, j := range journals {
		j.seal()
	}
	if err := s.commit(journals); err != nil {
		return err
	}
	for _, j := range journals {
		j.reset()
	}
	return nil
}

// Prepare empties the journals, and returns the Commit of what they held, which
// another goroutine may run while they fill again. Until that has succeeded,
// they must not be committed again.
func (s *Store) Prepare(journals ...*Journal) (commit func() error) {
	sealed := make([]*Journal, len(journals))
	for i, j := range journals {
		j.seal()
		sealed[i] = new(*j)
		j.reset()
	}
	return func() error { return s.commit(sealed) }
}

// commit stores sealed journals.
func (s *Store) commit(journals []*Journal) error {
	err := s.update(func(tx *Tx) error {
		for _, j := range journals {
			if err := errors.Join(tx.writeDesk(j), tx.writeEvents(j.events),
				write(tx.bolt, topicIDsBucket, j.topicIDs), write(tx.bolt, threadIDsBucket, j.threadIDs)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return s.unwritable(err)
	}
	if slices.ContainsFunc(journals, func(j *Journal) bool { return j.writes[runsBucket] != nil }) {
		// Once a window is often enough.
		_ = s.View(func(tx *Tx) error {
			tx.release()
			return nil
		})
	}
	s.signalChange()
	return nil
}

func (tx *Tx) writeDesk(j *Journal) error {
	desks, err := tx.bolt.CreateBucketIfNotExists([]byte(desksBucket))
	if err != nil {
		return err
	}
	desk, err := desks.CreateBucketIfNotExists([]byte(j.header.Settings.Desk))
	if err != nil {
		return err
	}
	waiting := bucket{desk}.child(waitingBucket)
	if err := waiting.delete(nil, timeKey(j.header.State.End.Add(1))); err != nil {
		return err
	}
	for name, w := range j.writes {
		if err := write(desk, name, w); err != nil {
			return err
		}
	}
	return errors.Join(j.hosts.write(bucket{desk}), desk.Put(headerKey, toJSON(j.header)), j.index(desk))
}

func (tx *Tx) writeEvents(events []Entry) error {
	if len(events) == 0 {
		return nil
	}
	position, log, filed, subjects := tx.LastPosition(), writes{}, writes{}, writes{}
	for _, e := range events {
		position++
		if e.Type == lineage.Filed {
			filed[string(numberKey(position))] = e.pack()
			continue
		}
		log[string(numberKey(position))] = e.pack()
		if e.Subject != "" {
			subjects[string(nameKey(e.Subject).number(position))] = present
		}
	}
	if err := errors.Join(write(tx.bolt, eventsBucket, log), write(tx.bolt, articleEventsBucket, filed), write(tx.bolt, subjectsBucket, subjects)); err != nil {
		return err
	}
	return tx.bucket(eventsBucket).bolt.SetSequence(position)
}

// A parent is a transaction or a bucket.
type parent interface {
	CreateBucketIfNotExists(name []byte) (*bolt.Bucket, error)
}

// write applies w in key order, in which bbolt is many times faster.
func write(p parent, name string, w writes) error {
	if len(w) == 0 {
		return nil
	}
	b, err := p.CreateBucketIfNotExists([]byte(name))
	if err != nil {
		return err
	}
	switch name {
	case articlesBucket, timesBucket, waitingBucket, repeatsBucket, windowsBucket, resizesBucket, eventsBucket, articleEventsBucket, ratingsBucket, rejectsBucket:
		b.FillPercent = 1 // they grow at the end, so a split page needs no room left in it
	}
	for _, k := range slices.Sorted(maps.Keys(w)) {
		if value := w[k]; value != nil {
			err = b.Put([]byte(k), value)
		} else {
			err = b.Delete([]byte(k))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
