package store

import (
	"time"

	"github.com/trackerd/trackerd/lineage"
)

// A Topic is a topic's identity as it stands now, and the desk that has it.
type Topic struct {
	lineage.Identity
	Desk *Desk
}

// Identity returns the numbered topic's identity as it stands now.
func (d *Desk) Identity(number uint64) (lineage.Identity, bool) {
	return getJSON[lineage.Identity](d.bucket(topicsBucket), numberKey(number))
}

// locate returns the desk and the number that an index has for an id.
func (tx *Tx) locate(index, id string) (desk string, number uint64, ok bool) {
	data := tx.bucket(index).get(nameKey(id))
	if data == nil {
		return "", 0, false
	}
	r := read(data)
	return r.text(), r.uint(), true
}

// Topic returns the topic with the given id, even if another has absorbed it.
func (tx *Tx) Topic(id string) (Topic, bool) {
	name, number, ok := tx.locate(topicIDsBucket, id)
	if !ok {
		return Topic{}, false
	}
	desk := tx.Desk(name)
	identity, ok := desk.Identity(number)
	if !ok {
		broken("desk %s: topic %s is missing", desk.Name, id)
	}
	return Topic{identity, desk}, true
}

// Topics returns the topics, largest first, of the last window that ended at
// or before the given time.
func (d *Desk) Topics(at time.Time) []Version {
	w, _ := d.Window(at)
	topics := make([]Version, len(w.Topics))
	for i, count := range w.Topics {
		var ok bool
		topics[i], ok = d.Version(count.Number, w.End)
		if !ok {
			broken("desk %s: topic %d has no version at %s", d.Name, count.Number, w.End.Format(time.RFC3339))
		}
	}
	return topics
}
