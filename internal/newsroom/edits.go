package newsroom

import (
	"cmp"
	"slices"
	"time"

	"github.com/trackerd/trackerd/store"
)

// Edits are all that editors have laid over the clustering, in one place.
type Edits struct {
	Rules       []store.Rule `json:"rules"`       // oldest first
	Corrections []Correction `json:"corrections"` // newest first
	Edited      []Edited     `json:"edited"`      // the latest to have begun first
}

// An Edited topic or thread has been pinned, muted or renamed.
type Edited struct {
	Subject
	store.Edit
}

// A Subject is a topic or a thread, as a list names it.
type Subject struct {
	ID       string    `json:"id"`
	IsThread bool      `json:"is_thread"`
	Title    string    `json:"title"` // a topic's headline at its largest, or a thread's own name
	Born     time.Time `json:"born"`
	Left     time.Time `json:"left,omitzero"` // the first window that lacked the topic
	Seen     time.Time `json:"seen,omitzero"` // if it has merged into another: when it last stood on its own
}

// ReadEdits lists the editors' work, but for what retention has taken.
func ReadEdits(tx *store.Tx, _ Query) (Edits, error) {
	o := newOverlay(tx, Query{})
	list := Edits{Rules: o.rules}
	for _, c := range slices.Backward(tx.Corrections()) {
		if described, ok := o.describe(c); ok {
			list.Corrections = append(list.Corrections, described)
		}
	}
	for id, edit := range o.edits {
		if subject, ok := o.subject(id); ok && edit != (store.Edit{}) {
			list.Edited = append(list.Edited, Edited{subject, edit})
		}
	}
	slices.SortFunc(list.Edited, func(a, b Edited) int { return cmp.Or(b.Born.Compare(a.Born), cmp.Compare(a.ID, b.ID)) })
	return list, nil
}

// ReadSubject names the topic or thread q.Topic as a reader saw it at q.At.
func ReadSubject(tx *store.Tx, q Query) (Subject, error) {
	o := newOverlay(tx, q)
	subject, ok := o.subject(q.Topic)
	if !ok {
		return subject, noTopic(q.Topic)
	}
	if s, ok := o.storyAt(q.Topic, o.at); ok && s.left.IsZero() {
		subject.Title = o.headline(s)
	}
	subject.Title = cmp.Or(o.edits[q.Topic].Name, subject.Title)
	return subject, nil
}

func (o *overlay) subject(id string) (Subject, bool) {
	subject := Subject{ID: id}
	if heirs := o.tx.Heirs(id); heirs != nil {
		subject.Seen = heirs[0].Since.Add(-time.Second)
	}
	at := cmp.Or(subject.Seen, never)
	topic, ok := o.tx.Topic(id)
	if !ok {
		thread, ok := o.tx.ThreadAt(id, at)
		subject.IsThread, subject.Title, subject.Born = true, thread.Name, thread.Born
		return subject, ok
	}
	s, ok := stored(topic.Desk, topic.Number, never)
	subject.Born, subject.Left = s.Born, s.left
	s.Version = topic.Desk.AtPeak(s.Version)
	subject.Title = o.headline(s)
	return subject, ok
}
