package newsroom

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

// An Alert is a moment that deserves an editor's attention.
type Alert struct {
	Moment
	Event   string             `json:"event"` // its id
	Topic   string             `json:"topic"`
	Label   string             `json:"label"` // or the editors' name
	Lang    string             `json:"lang"`
	Watched []string           `json:"watched,omitempty"` // the watch words that it matches
	Sample  []lineage.Citation `json:"sample"`
}

// Alerts are one page of them, newest first.
type Alerts struct {
	Alerts []Alert `json:"alerts"`
	Next   string  `json:"next,omitempty"` // the cursor of the next page
}

// ReadAlerts returns up to q.Limit alerts, by default of every kind that a hook
// sends. Like a hook, it keeps silent about muted stories, and announces a story
// once in however many languages.
func ReadAlerts(tx *store.Tx, q Query) (page Alerts, err error) {
	o := newOverlay(tx, q)
	c, err := o.filterOf(q)
	if err != nil {
		return page, err
	}
	if q.Types == nil {
		q.Types = lineage.Alerts()
	}
	// The log knows a watchlist's tags, and only the overlay knows watch words.
	if o.isWatchWord(q.Tag) {
		q.Tag = ""
	} else {
		c.Tag = ""
	}
	var last uint64
	for entry, err := range events(tx, q) {
		if err != nil {
			return page, err
		}
		s, st := o.raisedBy(entry.Subject, entry.Time)
		if s.ID == "" || st.Muted || !c.takes(s, slices.Concat(s.Tags, st.watched)) {
			continue
		}
		all := o.inAllLanguages(s, entry.Time)
		// An earlier alert was listed only if it passed the same filters.
		wasListed := func(other story) bool {
			st := o.standing(other)
			return alertedFirst(other, s) && !st.Muted && c.takes(other, slices.Concat(other.Tags, st.watched))
		}
		if entry.Type == lineage.Emerged && q.Search == "" && q.Tag == "" && slices.ContainsFunc(all[1:], wasListed) {
			continue
		}
		if q.Limit > 0 && len(page.Alerts) == q.Limit {
			page.Next = strconv.FormatUint(last, 10)
			break
		}
		alert, err := newAlert(entry, q.rule(), st)
		if err != nil {
			return page, err
		}
		if best := slices.MinFunc(all, func(a, b story) int { return o.preference(a) - o.preference(b) }); best.ID != s.ID && q.Lang == "" {
			alert.Headline, alert.Lang = o.headline(best), best.Lang
		}
		page.Alerts, last = append(page.Alerts, alert), entry.Position
	}
	return page, nil
}

// alertedFirst reports whether one story raised its alert before another did.
func alertedFirst(a, b story) bool {
	return !a.Emerged.IsZero() && cmp.Or(a.Emerged.Compare(b.Emerged), cmp.Compare(a.Number, b.Number)) < 0
}

// newAlert describes an event as the kind that a filter takes it for.
func newAlert(entry store.Entry, filter lineage.Filter, st standing) (Alert, error) {
	event, err := entry.Event()
	if err != nil {
		return Alert{}, err
	}
	event.Type, _ = filter.Match(event)
	r := event.Data.Report
	for i := range r.Sample {
		r.Sample[i].URL = stream.CleanURL(r.Sample[i].URL)
	}
	return Alert{newMoment(event), event.ID, event.Subject, cmp.Or(st.Name, r.Label), r.Lang, st.watched, r.Sample}, nil
}
