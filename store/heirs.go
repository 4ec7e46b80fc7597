package store

import (
	"slices"
	"time"
)

// An Heir is a topic or a thread that another has merged into, directly or
// through others.
type Heir struct {
	ID    string
	Since time.Time
	Major bool // at each merge, the part was at least a third of the whole
}

// Heirs returns the heirs of a topic or a thread, the nearest first.
func (tx *Tx) Heirs(id string) (heirs []Heir) {
	for major := true; ; {
		heir, part, whole := tx.topicHeir(id)
		if heir.ID == "" {
			heir, part, whole = tx.threadHeir(id)
		}
		if heir.ID == "" || slices.ContainsFunc(heirs, func(h Heir) bool { return h.ID == heir.ID }) {
			return heirs
		}
		major = major && 3*part >= whole
		heir.Major = major
		heirs = append(heirs, heir)
		id = heir.ID
	}
}

// topicHeir returns a topic's nearest heir, and the articles of both at the merge.
func (tx *Tx) topicHeir(id string) (_ Heir, part, whole int) {
	topic, _ := tx.Topic(id)
	when, merged := topic.Merged()
	heir, kept := tx.Topic(topic.Heir)
	if !merged || !kept {
		return Heir{}, 0, 0
	}
	before, _ := topic.Desk.Version(topic.Number, when)
	after, _ := heir.Desk.Version(heir.Number, when)
	return Heir{ID: heir.ID, Since: when}, len(before.Articles), len(after.Articles)
}

// threadHeir returns a thread's nearest heir, and the topics of both at the merge.
func (tx *Tx) threadHeir(id string) (_ Heir, part, whole int) {
	name, number, ok := tx.locate(threadIDsBucket, id)
	if !ok {
		return Heir{}, 0, 0
	}
	d := tx.Desk(name)
	thread, _ := d.threadIdentity(number)
	heir, kept := d.threadIdentity(thread.Heir)
	if !kept {
		return Heir{}, 0, 0
	}
	bornBy := func(thread uint64, at time.Time) (n int) {
		for _, topic := range d.threadTopics(thread, at) {
			if _, born := d.Version(topic, at); born {
				n++
			}
		}
		return n
	}
	return Heir{ID: heir.ID, Since: thread.Merged}, bornBy(number, thread.Merged), bornBy(heir.Number, thread.Merged)
}
