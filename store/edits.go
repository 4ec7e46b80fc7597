package store

import (
	"cmp"
	"errors"
)

// ErrNoTopic is in the error for an id that no stored topic has.
var ErrNoTopic = errors.New("there is no such topic")

// An Edit is what editors have made of a topic. It lies apart from all that the
// tracker reads, so it can alter neither the clustering nor the event log.
type Edit struct {
	Pinned bool   `json:"pinned"`
	Muted  bool   `json:"muted"`
	Name   string `json:"name,omitempty"` // shown in place of the label
}

type storedEdit struct {
	Topic string `json:"topic"`
	Edit
}

// Edits returns the edits by topic id. An absorbed topic passes its own to its
// heir, whose name wins if both have one.
func (tx *Tx) Edits() map[string]Edit {
	edits, heirs := tx.inheritedEdits()
	for id, heir := range heirs {
		edits[id] = edits[heir]
	}
	return edits
}

// inheritedEdits returns the edits by last heir, and the last heir of each
// edited topic, which may be itself.
func (tx *Tx) inheritedEdits() (edits map[string]Edit, heirs map[string]string) {
	edits, heirs = map[string]Edit{}, map[string]string{}
	for _, own := range allJSON[storedEdit](tx.bucket(editsBucket)) {
		heir, ok := tx.Resolve(own.Topic)
		if !ok {
			continue // retention has deleted it
		}
		sum := edits[heir.ID]
		if own.Topic == heir.ID || sum.Name == "" {
			sum.Name = cmp.Or(own.Name, sum.Name)
		}
		sum.Pinned, sum.Muted = sum.Pinned || own.Pinned, sum.Muted || own.Muted
		edits[heir.ID], heirs[own.Topic] = sum, heir.ID
	}
	return edits, heirs
}

// Muted reports whether hooks should keep silent about a topic.
func (s *Store) Muted(id string) (muted bool, err error) {
	err = s.View(func(tx *Tx) error {
		heir, _ := tx.Resolve(id)
		muted = tx.Edits()[heir.ID].Muted
		return nil
	})
	return muted, err
}

// Edit changes the edit of a topic, or else of its last heir, and returns it.
func (s *Store) Edit(id string, change func(*Edit)) (edit Edit, err error) {
	err = s.update(func(tx *Tx) error {
		topic, ok := tx.Resolve(id)
		if !ok {
			return ErrNoTopic
		}
		edits, heirs := tx.inheritedEdits()
		edit = edits[topic.ID]
		change(&edit)
		// What was inherited becomes its own, or it could never be undone.
		w := writes{}
		for edited, heir := range heirs {
			if heir == topic.ID {
				w[string(nameKey(edited))] = nil
			}
		}
		if edit != (Edit{}) {
			w[string(nameKey(topic.ID))] = toJSON(storedEdit{topic.ID, edit})
		}
		return write(tx.bolt, editsBucket, w)
	})
	return edit, err
}
