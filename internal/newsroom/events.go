package newsroom

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

// ReadEvents returns up to q.Limit of the events that q asks for, and whether
// there are more. A search looks at their labels, terms and headlines.
func ReadEvents(tx *store.Tx, q Query) (entries []store.Entry, more bool, err error) {
	rule := q.rule()
	filter := store.EventFilter{Subject: q.Topic, Types: rule.Candidates(), From: q.From, To: q.at().Add(1), Words: store.NewWords(q.Search)}
	if !q.To.IsZero() && q.To.Before(filter.To) {
		filter.To = q.To
	}
	if q.Desk != "" {
		desks, err := q.desks(tx)
		if err != nil {
			return nil, false, err
		}
		filter.Desk = desks[0].Name
	}
	for entry := range tx.FindEvents(filter, q.Position, q.Forward) {
		if q.Search != "" || q.Lang != "" || q.Tag != "" {
			event, err := entry.Event()
			if err != nil {
				return nil, false, err
			}
			r := event.Data.Report
			_, matches := rule.Match(event)
			if r == nil || !matches || !q.speaks(r.Lang) || !filter.Words.In(slices.Concat([]string{r.Label, r.Headline}, r.Terms)...) {
				continue
			}
		}
		if q.Limit > 0 && len(entries) == q.Limit {
			return entries, true, nil
		}
		entries = append(entries, entry)
	}
	return entries, false, nil
}

// rule returns the filter that a hook with the query's types and tag would have.
func (q Query) rule() lineage.Filter {
	if q.Tag == "" {
		return lineage.Filter{Types: q.Types}
	}
	return lineage.Filter{Types: q.Types, Tags: []string{q.Tag}}
}

// A Moment is an event in a topic's life.
type Moment struct {
	Time       time.Time `json:"time"`
	Kind       string    `json:"kind"` // the last word of the event's type
	Headline   string    `json:"headline"`
	Why        string    `json:"why"`
	Articles   int       `json:"articles"`
	Publishers int       `json:"publishers"`
	Gained     []string  `json:"gained,omitempty"`
	Lost       []string  `json:"lost,omitempty"`
}

func newMoment(e lineage.Event) Moment {
	r := e.Data.Report
	return Moment{e.Time, e.Type.Word(), r.Headline, r.Why, r.Articles, r.Publishers, r.Gained, r.Lost}
}

func moments(entries iter.Seq[store.Entry], until time.Time) (list []Moment, err error) {
	for entry := range entries {
		if entry.Time.After(until) {
			break
		}
		if entry.Type == lineage.Grew { // its counts show that
			continue
		}
		event, err := entry.Event()
		if err != nil {
			return nil, err
		}
		list = append(list, newMoment(event))
	}
	return list, nil
}

// An Alert is a moment that deserves an editor's attention.
type Alert struct {
	Moment
	Event, Topic, Label, Lang string
	Sample                    []lineage.Citation
}

// ReadAlerts returns the latest alerts, by default of every kind that a hook
// sends. Like a hook, it keeps silent about muted topics.
func ReadAlerts(tx *store.Tx, q Query) (alerts []Alert, err error) {
	if q.Types == nil {
		q.Types = lineage.Alerts()
	}
	entries, _, err := ReadEvents(tx, q)
	edits := tx.Edits()
	for _, entry := range entries {
		event, err := entry.Event()
		if err != nil {
			return nil, err
		}
		event.Type, _ = q.rule().Match(event)
		if r, edit := event.Data.Report, edits[event.Subject]; !edit.Muted {
			for i := range r.Sample {
				r.Sample[i].URL = stream.CleanURL(r.Sample[i].URL)
			}
			alerts = append(alerts, Alert{newMoment(event), event.ID, event.Subject, cmp.Or(edit.Name, r.Label), r.Lang, r.Sample})
		}
	}
	return alerts, err
}
