package store

import (
	"errors"
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
)

// ErrNoThread is in the error for an id that no stored thread has.
var ErrNoThread = errors.New("there is no such thread")

// recordThreads writes the threads that are new, renamed or merged into others.
func (j *Journal) recordThreads(end time.Time, o lineage.Outcome) {
	for _, number := range o.ForgottenThreads {
		j.threads[number] = nil
	}
	for _, t := range o.Threads {
		j.threads[t.Number] = t
		if t.Born.Equal(end) {
			j.threadIDs[string(nameKey(t.ID))] = j.locator(t.Number)
		}
		if t.Born.Equal(end) || t.Heir != 0 {
			j.put(threadsBucket, numberKey(t.Number), toJSON(t.ThreadIdentity))
		}
		if t.Renamed.Equal(end) {
			j.put(namesBucket, numberKey(t.Number).time(end), []byte(t.Name))
		}
		if t.Heir != 0 {
			j.put(mergedThreadsBucket, numberKey(t.Heir).number(t.Number), present)
			j.threads[t.Number] = nil
		}
	}
}

// A Thread is one as it stood at some time.
type Thread struct {
	lineage.ThreadIdentity
	Name string
	Desk *Desk

	at time.Time
}

func (d *Desk) threadIdentity(number uint64) (lineage.ThreadIdentity, bool) {
	return getJSON[lineage.ThreadIdentity](d.bucket(threadsBucket), numberKey(number))
}

// ThreadAt returns the numbered thread as of a time, or the one that it had
// been merged into by then.
func (d *Desk) ThreadAt(number uint64, at time.Time) (Thread, bool) {
	identity, ok := d.threadIdentity(number)
	for steps := d.State.Threads; ok && identity.Heir != 0 && !identity.Merged.After(at); steps-- {
		if steps == 0 {
			broken("desk %s: thread %d is folded into itself", d.Name, number)
		}
		identity, ok = d.threadIdentity(identity.Heir)
	}
	if !ok || identity.Born.After(at) {
		return Thread{}, false
	}
	t := Thread{ThreadIdentity: identity, Desk: d, at: at}
	for _, name := range d.bucket(namesBucket).scanBack(numberKey(t.Number), numberKey(t.Number).time(at.Add(1))) {
		t.Name = string(name)
		break
	}
	return t, true
}

// ThreadAt is Desk.ThreadAt for a thread's id.
func (tx *Tx) ThreadAt(id string, at time.Time) (Thread, bool) {
	desk, number, ok := tx.locate(threadIDsBucket, id)
	if !ok {
		return Thread{}, false
	}
	return tx.Desk(desk).ThreadAt(number, at)
}

// Stories returns the thread's topics as they last stood, in order of birth.
// One that had merged into another is left out, as is one that had followed a
// counterpart into another thread.
func (t Thread) Stories() (stories []Version) {
	d := t.Desk
	for _, number := range d.threadTopics(t.Number, t.at) {
		identity, _ := d.Identity(number)
		if when, merged := (Topic{identity, d}).Merged(); merged && !when.After(t.at) {
			continue
		}
		if v, ok := d.Version(number, t.at); ok && t.has(v) {
			stories = append(stories, v)
		}
	}
	return stories
}

// threadTopics returns, in order, the numbers of the topics that ever began in
// a thread or in one that had been merged into it by a time.
func (d *Desk) threadTopics(thread uint64, at time.Time) (topics []uint64) {
	for parts := []uint64{thread}; len(parts) > 0; parts = parts[1:] {
		from, to := numberKey(parts[0]), numberKey(parts[0]+1)
		for k := range d.bucket(filedBucket).scan(from, to) {
			topics = append(topics, lastNumber(k))
		}
		for k := range d.bucket(mergedThreadsBucket).scan(from, to) {
			if part, ok := d.threadIdentity(lastNumber(k)); ok && !part.Merged.After(at) {
				parts = append(parts, part.Number)
			}
		}
	}
	slices.Sort(topics)
	return slices.Compact(topics)
}

// has reports whether a topic that was once filed in the thread is there in a version.
func (t Thread) has(v Version) bool {
	if v.Thread == t.Number {
		return true
	}
	thread, ok := t.Desk.ThreadAt(v.Thread, t.at)
	return ok && thread.Number == t.Number
}
