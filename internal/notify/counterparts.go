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
	// For this long after an alert, those of its counterparts are skipped, and for
	// longer if they are close. A later one is too often the next happening, under the same names.
	coversFor, coversCloseFor = 2 * time.Hour, 6 * time.Hour
	// A skipped alert is sent after all if its story grows within this time and is no
	// longer a counterpart. After that, the link may be gone only because the other has ended.
	reviewedFor = 12 * time.Hour
)

// A picker goes through the log in order, and picks a hook's alerts. It counts
// each of them as sent. A copy goes on from where it was made.
type picker struct {
	Filter
	db     *store.Store
	recent []store.RecentAlert // replaced, and never changed in place
}

// newPicker returns the picker that goes on from a hook's cursor.
func newPicker(db *store.Store, h Hook) (picker, error) {
	recent, err := db.RecentAlerts(h.Name)
	return picker{h.Filter, db, recent}, err
}

// pick returns the hook's alert for an entry, or nil. Only an alert
// that the hook itself was sent can cover another, so none is lost to a
// counterpart that was muted, filtered out or refused.
func (p *picker) pick(entry store.Entry) (*alert, error) {
	filter, skipped := p.Filter, p.skippedAlert(entry)
	if skipped != nil {
		filter.Types, filter.Tags, filter.Publishers = []lineage.Type{lineage.Grew}, nil, 0 // it has passed these
	}
	a, err := filter.pick(p.db, entry)
	if a == nil || !p.OneAlert && skipped == nil {
		return a, err
	}
	e := p.shown(a.event)
	if !slices.Contains(lineage.Alerts(), e.Type) {
		return a, nil
	}
	if skipped != nil && slices.Contains(e.Data.Counterparts, skipped.CoveredBy) {
		return nil, nil
	}
	recent := store.RecentAlert{Desk: e.Desk, Topic: e.Subject, Time: e.Time, CoveredBy: p.alertedCounterpart(e)}
	if recent.CoveredBy == "" || e.Type != lineage.Surged { // a surge that is skipped is never sent later
		p.note(recent)
	}
	if recent.CoveredBy != "" {
		return nil, nil
	}
	return a, nil
}

// skippedAlert returns the record of a skipped alert, if the entry is that story's growth.
func (p *picker) skippedAlert(entry store.Entry) *store.RecentAlert {
	for i, t := range p.recent {
		if entry.Type == lineage.Grew && t.Topic == entry.Subject && t.CoveredBy != "" && entry.Time.Sub(t.Time) <= reviewedFor {
			return &p.recent[i]
		}
	}
	return nil
}

// alertedCounterpart returns the counterpart whose recent alert covers an event, or "".
func (p *picker) alertedCounterpart(e lineage.Event) string {
	for _, t := range p.recent {
		limit := coversFor
		if slices.Contains(e.Data.Close, t.Topic) {
			limit = coversCloseFor
		}
		if t.CoveredBy == "" && slices.Contains(e.Data.Counterparts, t.Topic) && e.Time.Sub(t.Time) <= limit {
			return t.Topic
		}
	}
	return ""
}

// note keeps one record for a story, and forgets those that no longer matter.
// Each desk has its own time.
func (p *picker) note(recent store.RecentAlert) {
	p.recent = slices.DeleteFunc(slices.Clone(p.recent), func(t store.RecentAlert) bool {
		return t.Topic == recent.Topic || t.Desk == recent.Desk && recent.Time.Sub(t.Time) > reviewedFor
	})
	p.recent = append(p.recent, recent)
}
