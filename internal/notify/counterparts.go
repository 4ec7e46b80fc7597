package notify

import (
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// Counterparts says how many alerts a hook gets for one story in several languages.
type Counterparts string

// The choices. Without one, a chat hook has Once and any other has Each.
const (
	Once Counterparts = "once"
	Each Counterparts = "each"
)

const (
	// An alert stands for those of its counterparts this long, and longer for a
	// close one. What comes later is too often the next happening, under the same names.
	standsFor, standsForClose = 2 * time.Hour, 6 * time.Hour
	// A story that was spared its alert gets it after all if it grows within this
	// time, and has turned out to be another. Later, its counterpart may just have ended.
	reviewedFor = 12 * time.Hour
)

// A picker goes through the log in order, and picks a hook's alerts. It counts
// each of them as sent. A copy goes on from where it was made.
type picker struct {
	Filter
	db   *store.Store
	told []store.Told // replaced, and never changed in place
}

// newPicker returns the picker that goes on from a hook's cursor.
func newPicker(db *store.Store, h Hook) (picker, error) {
	told, err := db.Told(h.Name)
	return picker{h.Filter, db, told}, err
}

// pick returns the alert that an entry is to the hook, or nil. Only an alert
// that the hook itself was sent stands for another, so none is lost to a
// counterpart that was muted, filtered out or refused.
func (p *picker) pick(entry store.Entry) (*alert, error) {
	filter, owed := p.Filter, p.owes(entry)
	if owed != nil {
		filter.Types, filter.Tags, filter.Publishers = []lineage.Type{lineage.Grew}, nil, 0 // it has passed these
	}
	a, err := filter.pick(p.db, entry)
	if a == nil || !p.OneAlert && owed == nil {
		return a, err
	}
	e := p.shown(a.event)
	if !slices.Contains(lineage.Alerts(), e.Type) {
		return a, nil
	}
	if owed != nil && slices.Contains(e.Data.Counterparts, owed.Through) {
		return nil, nil
	}
	told := store.Told{Desk: e.Desk, Topic: e.Subject, Time: e.Time, Through: p.standIn(e)}
	if told.Through == "" || e.Type != lineage.Surged { // a surge that is spared is not owed later
		p.note(told)
	}
	if told.Through != "" {
		return nil, nil
	}
	return a, nil
}

// owes returns the record of a spared alert, if the entry tells of that story's growth.
func (p *picker) owes(entry store.Entry) *store.Told {
	for i, t := range p.told {
		if entry.Type == lineage.Grew && t.Topic == entry.Subject && t.Through != "" && entry.Time.Sub(t.Time) <= reviewedFor {
			return &p.told[i]
		}
	}
	return nil
}

// standIn returns the counterpart whose alert stands for an event, or "".
func (p *picker) standIn(e lineage.Event) string {
	for _, t := range p.told {
		limit := standsFor
		if slices.Contains(e.Data.Close, t.Topic) {
			limit = standsForClose
		}
		if t.Through == "" && slices.Contains(e.Data.Counterparts, t.Topic) && e.Time.Sub(t.Time) <= limit {
			return t.Topic
		}
	}
	return ""
}

// note keeps one record for a story, and forgets those that no longer matter.
// Each desk has its own time.
func (p *picker) note(told store.Told) {
	p.told = slices.DeleteFunc(slices.Clone(p.told), func(t store.Told) bool {
		return t.Topic == told.Topic || t.Desk == told.Desk && told.Time.Sub(t.Time) > reviewedFor
	})
	p.told = append(p.told, told)
}
