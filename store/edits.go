package store

import (
	"cmp"
	"errors"
	"time"
)

// ErrNoTopic is in the error for an id that no stored topic has.
var ErrNoTopic = errors.New("there is no such topic")

// An Edit is what editors have made of a topic or a thread. It lies apart from
// all that the tracker reads, so it can alter neither the clustering nor the
// event log. So do a Rule and a Correction.
type Edit struct {
	Pinned bool   `json:"pinned"`
	Muted  bool   `json:"muted"`
	Name   string `json:"name,omitempty"` // shown in place of the label
}

type storedEdit struct {
	ID string `json:"topic"` // or a thread's
	Edit
	Settled time.Time `json:"settled"` // an heir from this window or before takes nothing more from it
}

// Edits returns the edits by the id of a topic or a thread, with those that
// heirs have inherited. A pin always passes to an heir. A mute and a name pass
// only from a major part, so that a muted sideline never silences the big story
// that absorbs it.
func (tx *Tx) Edits() map[string]Edit {
	edits := map[string]Edit{}
	stored := allJSON[storedEdit](tx.bucket(editsBucket))
	for _, own := range stored {
		edits[own.ID] = own.Edit
	}
	for _, own := range stored {
		for _, heir := range tx.Heirs(own.ID) {
			if !heir.Since.After(own.Settled) {
				break
			}
			edit := edits[heir.ID]
			edit.Pinned = edit.Pinned || own.Pinned
			if heir.Major {
				edit.Muted = edit.Muted || own.Muted
				edit.Name = cmp.Or(edit.Name, own.Name)
			}
			edits[heir.ID] = edit
		}
	}
	return edits
}

// SetEdits replaces the edits of some topics or threads, by id, and of no others,
// even if they have merged into others.
func (s *Store) SetEdits(changed map[string]Edit) error {
	return s.update(func(tx *Tx) error {
		edits := tx.Edits()
		for id, edit := range changed {
			if tx.deskOf(id) == nil {
				return ErrNoTopic
			}
			edits[id] = edit
		}

		// What has been inherited becomes the heir's own, so that each can change alone.
		w := writes{}
		for id, edit := range edits {
			w[string(nameKey(id))] = nil
			if d := tx.deskOf(id); d != nil && edit != (Edit{}) {
				w[string(nameKey(id))] = toJSON(storedEdit{id, edit, d.State.End})
			}
		}
		return write(tx.bolt, editsBucket, w)
	})
}

// deskOf returns the desk of a topic or a thread, or nil if there is none.
func (tx *Tx) deskOf(id string) *Desk {
	for _, index := range []string{topicIDsBucket, threadIDsBucket} {
		if name, _, ok := tx.locate(index, id); ok {
			return tx.Desk(name)
		}
	}
	return nil
}
