package store

import (
	"bytes"
	"time"

	"github.com/trackerd/trackerd/lineage"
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

// Absorbed returns when the topic's heir took it in, or the zero time if it has none.
func (t Topic) Absorbed() time.Time {
	if t.Heir == "" {
		return time.Time{}
	}
	return t.Desk.Left(t.Number, t.Desk.State.End)
}

// Kin returns the topics that name this one as their parent or their heir.
func (t Topic) Kin() (kin []lineage.Identity) {
	id := []byte(t.ID)
	for _, data := range t.Desk.bucket(topicsBucket).scan(nil, nil) {
		if !bytes.Contains(data, id) {
			continue
		}
		if other := fromJSON[lineage.Identity](data); other.Parent == t.ID || other.Heir == t.ID {
			kin = append(kin, other)
		}
	}
	return kin
}
