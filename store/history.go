package store

import (
	"iter"
	"time"

	"github.com/trackerd/trackerd/lineage"
)

// recordHistory writes what the lineage has decided of its topics' members,
// terms and relatives.
func (j *Journal) recordHistory(end time.Time, o lineage.Outcome) {
	for _, m := range o.Moves {
		j.put(movesBucket, numberKey(m.Topic).time(end), record(nil).numbers(m.Joined).numbers(m.Out))
		for _, article := range m.Joined {
			j.put(articleTopicsBucket, numberKey(article).number(m.Topic), present)
		}
	}
	for _, shift := range o.Shifts {
		j.put(shiftsBucket, numberKey(shift.Topic).time(end), toJSON(shift))
	}
	for _, r := range o.Relationships {
		reverse := lineage.Child
		if r.Relation == lineage.Heir {
			reverse = lineage.Part
		}
		j.put(relativesBucket, numberKey(r.Topic).time(end).number(r.Other), []byte(r.Relation))
		j.put(relativesBucket, numberKey(r.Other).time(end).number(r.Topic), []byte(reverse))
	}
}

// past scans a topic's records in one bucket, up to a time.
func (d *Desk) past(bucket string, number uint64, at time.Time) iter.Seq2[[]byte, []byte] {
	return d.bucket(bucket).scan(numberKey(number), numberKey(number).time(at.Add(1)))
}

// A Member is an article that a topic has held.
type Member struct {
	Article uint64    // its number
	Joined  time.Time // the first window that had it there
	Out     time.Time // the window that took it out, unless it has stayed or come back
}

// Members returns every article that the numbered topic had held by a time, in
// order of joining.
func (d *Desk) Members(number uint64, at time.Time) (members []Member) {
	places := map[uint64]int{}
	for k, data := range d.past(movesBucket, number, at) {
		r, end := read(data), lastTime(k)
		for _, article := range r.numbers() {
			if place, known := places[article]; known {
				members[place].Out = time.Time{}
			} else {
				places[article] = len(members)
				members = append(members, Member{Article: article, Joined: end})
			}
		}
		for _, article := range r.numbers() {
			if place, known := places[article]; known { // or retention has taken its joining
				members[place].Out = end
			}
		}
	}
	return members
}

// Shifts returns the changes in the numbered topic's terms up to a time, oldest first.
func (d *Desk) Shifts(number uint64, at time.Time) (shifts []lineage.Shift) {
	for _, data := range d.past(shiftsBucket, number, at) {
		shifts = append(shifts, fromJSON[lineage.Shift](data))
	}
	return shifts
}

// A Relative is another topic, and what it became to one at some time.
type Relative struct {
	Topic    uint64 // its number
	Relation lineage.Relation
	Time     time.Time
}

// Relatives returns the numbered topic's relatives up to a time, oldest first.
func (d *Desk) Relatives(number uint64, at time.Time) (relatives []Relative) {
	for k, data := range d.past(relativesBucket, number, at) {
		relatives = append(relatives, Relative{lastNumber(k), lineage.Relation(data), lastTime(k[:len(k)-8])})
	}
	return relatives
}
