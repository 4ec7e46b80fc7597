package newsroom

import (
	"cmp"
	"slices"
	"time"

	"github.com/trackerd/trackerd/internal/times"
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
	Title    string    `json:"title"` // a topic's headline, or a thread's own name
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

// An Outcome says what a change of an edit has done.
type Outcome struct {
	Subject       // as the editor saw it
	Before, After store.Edit
}

// Change pins, mutes or renames a topic or a thread, as an editor saw it at some
// time, or now for the zero time.
func Change(db *store.Store, id string, at time.Time, change func(*store.Edit)) (done Outcome, err error) {
	var edits map[string]store.Edit
	err = db.View(func(tx *store.Tx) error {
		o := newOverlay(tx, Query{At: at})
		subject, ok := o.subject(id)
		if !ok {
			return noTopic(id)
		}
		done = Outcome{subject, o.edits[id], o.edits[id]}
		done.Title = cmp.Or(o.edits[id].Name, done.Title)
		s, isStory := o.storyAt(id, o.at)
		if isStory {
			done.Before = o.editOf(o.inAllLanguages(s))
			done.Before.Muted = done.Before.Muted || o.edits[id].Muted // a part's own can be taken off too
			done.After = done.Before
		}
		change(&done.After)
		edits = map[string]store.Edit{id: done.After}
		if isStory {
			edits = o.spread(s, done.Before, done.After)
		}
		return nil
	})
	if err != nil {
		return done, err
	}
	return done, db.SetEdits(edits)
}

// spread returns the topics' edits that make a story's edit change as asked.
// What is put on goes to its lead. What is taken off leaves all of its parts
// and languages, since it may have come from any.
func (o *overlay) spread(s story, before, after store.Edit) map[string]store.Edit {
	edits := map[string]store.Edit{}
	for _, language := range o.inAllLanguages(s) {
		for _, part := range o.parts(language.topic()) {
			edit, isLead := o.edits[part.ID], part.ID == s.ID
			if after.Pinned != before.Pinned {
				edit.Pinned = after.Pinned && isLead
			}
			if after.Muted != before.Muted {
				edit.Muted = after.Muted && isLead
			}
			if after.Name != before.Name && language.ID == s.ID {
				edit.Name = ""
				if isLead {
					edit.Name = after.Name
				}
			}
			edits[part.ID] = edit
		}
	}
	return edits
}

// subject names a topic or a thread. A topic has the headline that it had at the
// overlay's time, or at its largest if it had left by then.
func (o *overlay) subject(id string) (Subject, bool) {
	subject := Subject{ID: id}
	if heirs := o.tx.Heirs(id); heirs != nil {
		subject.Seen = heirs[0].Since.Add(-time.Second)
	}
	topic, ok := o.tx.Topic(id)
	if !ok {
		thread, ok := o.tx.ThreadAt(id, cmp.Or(subject.Seen, never))
		subject.IsThread, subject.Title, subject.Born = true, thread.Name, thread.Born
		return subject, ok
	}
	subject.Born, subject.Left = topic.Born, topic.Desk.Left(topic.Number, never)
	s, ok := stored(topic.Desk, topic.Number, times.Later(o.at, topic.Born))
	if !s.left.IsZero() {
		s.Version = topic.Desk.AtPeak(s.Version)
	}
	subject.Title = o.headline(s)
	return subject, ok
}
