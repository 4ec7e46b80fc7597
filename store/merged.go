package store

import (
	"time"
)

// Left returns the end of the first window that lacked the numbered topic, if
// it was still missing at the given time, and else the zero time.
func (d *Desk) Left(number uint64, at time.Time) time.Time {
	for k, data := range d.versionsBack(number, at) {
		if len(data) == 0 {
			return lastTime(k)
		}
		break
	}
	return time.Time{}
}

// Merged reports whether the topic has merged into its heir, and when.
func (t Topic) Merged() (when time.Time, merged bool) {
	if t.Heir == "" {
		return when, false
	}
	return t.Desk.Left(t.Number, t.Desk.State.End), true
}

// Resolve returns the topic with the given id, or the last that it has merged into.
func (tx *Tx) Resolve(id string) (Topic, bool) { return tx.ResolveAt(id, time.Time{}) }

// ResolveAt is Resolve for the merges up to a time. The zero time takes them all.
func (tx *Tx) ResolveAt(id string, at time.Time) (Topic, bool) {
	topic, ok := tx.Topic(id)
	for passed := map[string]bool{}; !passed[topic.Heir]; {
		passed[topic.ID] = true
		when, merged := topic.Merged()
		heir, kept := tx.Topic(topic.Heir)
		if !merged || !kept || !at.IsZero() && when.After(at) {
			break
		}
		topic = heir
	}
	return topic, ok
}
