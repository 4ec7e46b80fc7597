package newsroom

import (
	"slices"
	"time"

	"github.com/trackerd/trackerd/store"
)

// An overlay is all that editors have laid over the clustering. It is always
// today's, and is applied to the topics and threads that there were at one time.
// Every answer reads its stories through one.
type overlay struct {
	tx         *store.Tx
	at         time.Time
	reader     []string // the languages to prefer
	edits      map[string]store.Edit
	rules      []store.Rule
	publishers *store.Publishers

	// The corrections, by the id of each topic that they have reached.
	merged  map[string][]store.Topic // all that make one story, the one that names it first
	removed map[string][]uint64      // articles
	moved   map[string]string        // its thread's id, or "" for none

	found   map[ruleSpan]map[uint64]time.Time
	threads map[threadNumber]store.Thread
}

type threadNumber struct {
	desk   string
	number uint64
}

func newOverlay(tx *store.Tx, q Query) *overlay {
	o := &overlay{
		tx: tx, at: q.at(), reader: q.Reader, edits: tx.Edits(), rules: tx.Rules(), publishers: tx.Publishers(),
		merged: map[string][]store.Topic{}, removed: map[string][]uint64{}, moved: map[string]string{},
		found: map[ruleSpan]map[uint64]time.Time{}, threads: map[threadNumber]store.Thread{},
	}
	for _, c := range tx.Corrections() {
		o.correct(c)
	}
	return o
}

// correct applies a correction, unless retention has taken what it names. A
// removal reaches every heir. A merge or a move reaches only an heir that is still
// the same story, so that a sideline never drags along the big story that absorbs it.
func (o *overlay) correct(c store.Correction) {
	topic, ok := o.successor(c.Topic)
	if !ok {
		return
	}
	switch c.Kind {
	case store.Merge:
		into, ok := o.successor(c.Into)
		if ok && !into.Born.After(o.at) && !o.isAbsorbed(topic) && !o.isAbsorbed(into) && o.lead(into).ID != o.lead(topic).ID {
			parts := slices.Concat(o.parts(into), o.parts(topic))
			for _, part := range parts {
				o.merged[part.ID] = parts
			}
		}
	case store.Remove:
		holders := []string{c.Topic}
		for _, heir := range o.tx.Heirs(c.Topic) {
			holders = append(holders, heir.ID)
		}
		for _, id := range append([]string{c.Article}, c.Copies...) {
			for _, holder := range holders {
				o.removed[holder] = append(o.removed[holder], topic.Desk.Lookup(id))
			}
		}
	case store.Move:
		// Its counterparts go along to another thread, but stay if it is only taken out.
		if s, ok := o.story(topic.Desk, topic.Number, o.at); ok && c.Thread != "" {
			for _, other := range o.inAllLanguages(s) {
				o.moved[other.ID] = c.Thread
			}
		}
		o.moved[topic.ID] = c.Thread
	}
}

func (o *overlay) isAbsorbed(t store.Topic) bool {
	when, merged := t.Merged()
	return merged && !when.After(o.at)
}

// successor returns the last topic that the given one had become a major part of.
func (o *overlay) successor(id string) (store.Topic, bool) {
	for _, heir := range o.tx.Heirs(id) {
		if heir.Major && !heir.Since.After(o.at) {
			id = heir.ID
		}
	}
	return o.tx.Topic(id)
}

func (o *overlay) parts(t store.Topic) []store.Topic {
	if parts := o.merged[t.ID]; parts != nil {
		return parts
	}
	return []store.Topic{t}
}

// lead returns the topic whose id and edit a topic's story goes by.
func (o *overlay) lead(t store.Topic) store.Topic { return o.parts(t)[0] }

// resolve returns the lead of the story that a topic had become.
func (o *overlay) resolve(id string) (store.Topic, bool) {
	topic, ok := o.tx.ResolveAt(id, o.at)
	return o.lead(topic), ok
}

// threadOf returns the thread of a story, or the zero Thread. It has the
// editors' name, if they gave one.
func (o *overlay) threadOf(s story) store.Thread {
	if id, moved := o.moved[s.ID]; moved {
		if thread, ok := o.thread(id); ok || id == "" {
			return thread
		}
	}
	key := threadNumber{s.desk.Name, s.Thread}
	thread, known := o.threads[key]
	if !known {
		thread, _ = s.desk.ThreadAt(s.Thread, o.at)
		thread = o.named(thread)
		o.threads[key] = thread
	}
	return thread
}

// thread returns the thread with an id, or the one that it had been folded into.
func (o *overlay) thread(id string) (store.Thread, bool) {
	thread, ok := o.tx.ThreadAt(id, o.at)
	return o.named(thread), ok
}

func (o *overlay) named(t store.Thread) store.Thread {
	if name := o.edits[t.ID].Name; name != "" {
		t.Name = name
	}
	return t
}
