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

// Edits returns the edits by topic id, with those that heirs have inherited.
func (tx *Tx) Edits() map[string]Edit {
	edits := map[string]Edit{}
	stored := allJSON[storedEdit](tx.bucket(editsBucket))
	for _, own := range stored {
		edits[own.Topic] = own.Edit
	}
	for _, own := range stored {
		if heir, passed := tx.bequest(own); heir != own.Topic {
			e := edits[heir]
			edits[heir] = Edit{e.Pinned || passed.Pinned, e.Muted || passed.Muted, cmp.Or(e.Name, passed.Name)}
		}
	}
	return edits
}

// bequest returns an edited topic's last heir, and what passes to it. A pin
// always does. A mute and a name pass only if the topic made up a third of the
// heir, so that a muted sideline never silences the big story that absorbs it.
func (tx *Tx) bequest(own storedEdit) (heirID string, passed Edit) {
	topic, _ := tx.Topic(own.Topic)
	when, merged := topic.Merged()
	if !merged {
		return own.Topic, Edit{}
	}
	heir, _ := tx.Resolve(own.Topic)
	part, _ := topic.Desk.Version(topic.Number, when)
	if whole, ok := heir.Desk.Version(heir.Number, when); ok && 3*len(part.Articles) >= len(whole.Articles) {
		return heir.ID, own.Edit
	}
	return heir.ID, Edit{Pinned: own.Pinned}
}

// Muted reports whether hooks should keep silent about a topic.
func (s *Store) Muted(id string) (muted bool, err error) {
	err = s.View(func(tx *Tx) error {
		heir, _ := tx.Resolve(id)
		edits := tx.Edits()
		muted = edits[id].Muted || edits[heir.ID].Muted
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
		edit = tx.Edits()[topic.ID]
		change(&edit)
		// What was inherited becomes its own, or it could never be undone.
		w := writes{}
		for _, own := range allJSON[storedEdit](tx.bucket(editsBucket)) {
			switch heir, passed := tx.bequest(own); {
			case heir != topic.ID:
			case own.Topic == heir, passed == own.Edit:
				w[string(nameKey(own.Topic))] = nil
			default: // it keeps what did not pass, in case it returns
				own.Pinned = false
				w[string(nameKey(own.Topic))] = toJSON(own)
			}
		}
		if edit != (Edit{}) {
			w[string(nameKey(topic.ID))] = toJSON(storedEdit{topic.ID, edit})
		}
		return write(tx.bolt, editsBucket, w)
	})
	return edit, err
}
