package store

import (
	"errors"
)

// ErrNoRecord is in the error for a rule or a correction that is not stored.
var ErrNoRecord = errors.New("it is not stored; it may have been removed already")

// A RuleKind says what a rule does to the stories that it matches.
type RuleKind string

// The kinds of rule.
const (
	Watch RuleKind = "watch" // tags them
	Mute  RuleKind = "mute"
)

// A Rule is a standing search, which applies to past and future stories alike.
type Rule struct {
	ID     uint64   `json:"id"`
	Kind   RuleKind `json:"kind"`
	Search string   `json:"q"`
}

// Rules returns the rules, oldest first.
func (tx *Tx) Rules() []Rule { return allJSON[Rule](tx.bucket(rulesBucket)) }

// AddRule stores a rule, and returns it with its id.
func (s *Store) AddRule(r Rule) (Rule, error) {
	err := s.addRecord(rulesBucket, func(id uint64) []byte {
		r.ID = id
		return toJSON(r)
	})
	return r, err
}

// RemoveRule deletes a rule, and returns it.
func (s *Store) RemoveRule(id uint64) (Rule, error) { return removeRecord[Rule](s, rulesBucket, id) }

// A CorrectionKind says how a correction changes a topic.
type CorrectionKind string

// The kinds of correction.
const (
	Merge  CorrectionKind = "merge"  // the topic is a part of Into
	Remove CorrectionKind = "remove" // Article is not of the topic
	Move   CorrectionKind = "move"   // the topic is of Thread, or of none
)

// A Correction is where editors disagree with the clustering. It names topics,
// articles and threads by their ids.
type Correction struct {
	ID      uint64         `json:"id"`
	Kind    CorrectionKind `json:"kind"`
	Topic   string         `json:"topic"`
	Into    string         `json:"into,omitempty"`
	Article string         `json:"article,omitempty"`
	Copies  []string       `json:"copies,omitempty"` // of Article, which go with it
	Thread  string         `json:"thread,omitempty"`
}

// Corrections returns the corrections, oldest first.
func (tx *Tx) Corrections() []Correction { return allJSON[Correction](tx.bucket(correctionsBucket)) }

// AddCorrection stores a correction, and returns it with its id.
func (s *Store) AddCorrection(c Correction) (Correction, error) {
	err := s.addRecord(correctionsBucket, func(id uint64) []byte {
		c.ID = id
		return toJSON(c)
	})
	return c, err
}

// RemoveCorrection deletes a correction, and returns it.
func (s *Store) RemoveCorrection(id uint64) (Correction, error) {
	return removeRecord[Correction](s, correctionsBucket, id)
}

// addRecord stores a value under an id that the bucket has never used.
func (s *Store) addRecord(bucket string, value func(id uint64) []byte) error {
	return s.update(func(tx *Tx) error {
		b, err := tx.bolt.CreateBucketIfNotExists([]byte(bucket))
		if err != nil {
			return err
		}
		id, err := b.NextSequence()
		if err != nil {
			return err
		}
		return b.Put(numberKey(id), value(id))
	})
}

func removeRecord[T any](s *Store, bucket string, id uint64) (removed T, err error) {
	err = s.update(func(tx *Tx) error {
		var found bool
		removed, found = getJSON[T](tx.bucket(bucket), numberKey(id))
		if !found {
			return ErrNoRecord
		}
		return tx.bucket(bucket).bolt.Delete(numberKey(id))
	})
	return removed, err
}
