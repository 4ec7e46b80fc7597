package newsroom

import (
	"iter"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// ReadEvents returns up to q.Limit of the events that q asks for, and whether
// there are more.
func ReadEvents(tx *store.Tx, q Query) (entries []store.Entry, more bool, err error) {
	for entry, err := range events(tx, q) {
		if err != nil {
			return nil, false, err
		}
		if q.Limit > 0 && len(entries) == q.Limit {
			return entries, true, nil
		}
		entries = append(entries, entry)
	}
	return entries, false, nil
}

// events yields the events that q asks for, or else an error. A search looks at
// their labels, terms and headlines.
func events(tx *store.Tx, q Query) iter.Seq2[store.Entry, error] {
	return func(yield func(store.Entry, error) bool) {
		filter := store.EventFilter{Subject: q.Topic, Tag: q.Tag, Types: q.rule().Candidates(), From: q.From, To: q.at().Add(1), Search: tx.Query(q.Search)}
		if !q.To.IsZero() && q.To.Before(filter.To) {
			filter.To = q.To
		}
		if q.Desk != "" {
			desks, err := q.desks(tx)
			if err != nil {
				yield(store.Entry{}, err)
				return
			}
			filter.Desk = desks[0].Name
		}
		for entry := range tx.FindEvents(filter, q.Position, q.Forward) {
			wanted, err := q.wants(entry)
			if (wanted || err != nil) && !yield(entry, err) {
				return
			}
		}
	}
}

// wants applies the filters that need an event to be decoded.
func (q Query) wants(entry store.Entry) (bool, error) {
	if q.Lang == "" && q.Tag == "" {
		return true, nil
	}
	event, err := entry.Event()
	r := event.Data.Report
	_, matches := q.rule().Match(event)
	return r != nil && matches && q.speaks(r.Lang), err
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
