package newsroom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/store"
)

// A Correction is a stored one, with the names of what it concerns.
type Correction struct {
	store.Correction
	Subject Subject `json:"subject"`
	Other   Subject `json:"other,omitzero"`   // the topic that it is merged into, or the thread that it is moved to
	Removed Article `json:"removed,omitzero"` // the article that is taken out
}

// describe names what a correction concerns, as it was seen at the overlay's time.
func (o *overlay) describe(c store.Correction) (Correction, bool) {
	topic, ok := o.tx.Topic(c.Topic)
	if !ok {
		return Correction{}, false
	}
	described := Correction{Correction: c}
	described.Subject, ok = o.subject(c.Topic)
	if other := cmp.Or(c.Into, c.Thread); other != "" && ok {
		described.Other, ok = o.subject(other)
	}
	if c.Article != "" {
		it := topic.Desk.Item(topic.Desk.Lookup(c.Article))
		if it == nil {
			return described, false
		}
		described.Removed = o.cite(it)
	}
	return described, ok
}

// Correct stores a correction, if it makes sense and changes something. It
// describes it as an editor saw it at some time, or now for the zero time.
func Correct(db *store.Store, c store.Correction, at time.Time) (described Correction, err error) {
	err = db.View(func(tx *store.Tx) error {
		o := newOverlay(tx, Query{})
		if err := o.check(c); err != nil {
			return err
		}
		c.Copies = o.copies(c)
		described, _ = newOverlay(tx, Query{At: at}).describe(c)
		return nil
	})
	if err == nil {
		described.Correction, err = db.AddCorrection(c)
	}
	return described, err
}

// copies returns the ids of the story's other articles that are the same report
// as the one that a correction removes.
func (o *overlay) copies(c store.Correction) (ids []string) {
	if c.Kind != store.Remove {
		return nil
	}
	l, _ := o.life(c.Topic)
	removed := l.desk.Item(l.desk.Lookup(c.Article))
	for _, it := range l.items {
		if it.Original() == removed.Original() && it.ID != removed.ID {
			ids = append(ids, it.ID)
		}
	}
	return ids
}

const errAbsorbed = Invalid("that story has since become a small part of another; correct the other")

func (o *overlay) check(c store.Correction) error {
	topic, ok := o.successor(c.Topic)
	if !ok {
		return noTopic(c.Topic)
	}
	s, _ := o.story(topic.Desk, topic.Number, never)
	switch {
	case c.Kind == store.Remove && c.Into == "" && c.Thread == "":
		return o.checkRemoval(c)
	case o.isAbsorbed(topic):
		return errAbsorbed
	case c.Kind == store.Merge && c.Article == "" && c.Thread == "":
		return o.checkMerge(s, c.Into)
	case c.Kind == store.Move && c.Into == "" && c.Article == "":
		return o.checkMove(s, c.Thread)
	}
	return Invalid(`a correction is a "merge" with "into", a "remove" with "article", or a "move" with or without "thread"`)
}

func (o *overlay) checkRemoval(c store.Correction) error {
	topic, _ := o.tx.Topic(c.Topic)
	s, _ := stored(topic.Desk, topic.Number, never)
	article := topic.Desk.Lookup(c.Article)
	isIt := func(m store.Member) bool { return m.Article == article }
	if article == 0 || !slices.ContainsFunc(o.members(s, never), isIt) {
		return Invalid(fmt.Sprintf("the article %.60q is not in that story", c.Article))
	}
	return nil
}

func (o *overlay) checkMerge(s story, id string) error {
	into, ok := o.successor(id)
	heir, _ := o.resolve(id)
	switch {
	case !ok:
		return noTopic(id)
	case into.Desk.Name != s.desk.Name:
		return Invalid("stories of different desks cannot be merged")
	case heir.ID == s.ID:
		return Invalid("these are already one story")
	case o.isAbsorbed(into):
		return errAbsorbed
	}
	return nil
}

func (o *overlay) checkMove(s story, id string) error {
	thread, ok := o.thread(id)
	switch {
	case id != "" && !ok:
		return noThread(id)
	case ok && thread.Desk.Name != s.desk.Name:
		return Invalid("a story cannot be moved to a thread of another desk")
	case o.threadOf(s).ID == thread.ID:
		return Invalid("the story is already there")
	}
	return nil
}

// Neighbours are the topics that one might be merged with, or share a thread with.
type Neighbours struct {
	Topic  Topic   `json:"topic"`
	Topics []Topic `json:"topics"` // those with the most terms in common first
	More   int     `json:"more"`   // beyond the limit
}

// ReadNeighbours returns the other topics of q.Topic's last window that q.Search finds.
func ReadNeighbours(tx *store.Tx, q Query) (Neighbours, error) {
	o := newOverlay(tx, q)
	l, err := o.life(q.Topic)
	if err != nil {
		return Neighbours{}, err
	}
	n := Neighbours{Topic: o.topicOf(l)}
	front, err := o.front(Query{At: n.Topic.End, Desk: l.desk.Name, Search: q.Search})
	own := strings.Fields(strings.ToLower(strings.Join(n.Topic.Terms, " ")))
	shared := map[string]int{}
	for _, t := range front.Topics {
		for word := range strings.FieldsSeq(strings.ToLower(strings.Join(t.Terms, " "))) {
			if slices.Contains(own, word) {
				shared[t.ID]++
			}
		}
	}
	others := slices.DeleteFunc(front.Topics, func(t Topic) bool { return t.ID == n.Topic.ID })
	slices.SortStableFunc(others, func(a, b Topic) int { return shared[b.ID] - shared[a.ID] })
	n.Topics = head(others, q.Limit)
	n.More = len(others) - len(n.Topics)
	for i := range n.Topics {
		o.finish(&n.Topics[i])
	}
	return n, err
}
