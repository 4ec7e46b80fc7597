package newsroom

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

// mostTried bounds the alerts that one page passes over, so that a rare filter
// answers as quickly in years of news as in a month.
const mostTried = 1500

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
	Next   string  `json:"next,omitempty"` // the cursor of the next page; a short page may have one
}

// ReadAlerts returns up to q.Limit alerts, by default of every kind that a hook
// sends. Like a hook, it keeps silent about muted stories, and announces a story
// once in however many languages.
func ReadAlerts(tx *store.Tx, q Query) (Alerts, error) { return newOverlay(tx, q).alerts(q) }

func (o *overlay) alerts(q Query) (page Alerts, err error) {
	filter, err := o.filterOf(q)
	if err != nil {
		return page, err
	}
	if q.Types == nil {
		q.Types = lineage.Alerts()
	}
	watchWord, isWatchWord := o.watchWord(q.Tag)
	if isWatchWord {
		q.Tag = "" // the log knows only a watchlist's tags
	}
	isListed := func(s story) bool {
		return filter.takesUntagged(s) && (!isWatchWord || o.matchesAny(watchWord, o.inAllLanguages(s))) && !o.standingOfAlert(s).Muted
	}
	var tried int
	var last uint64 // the position up to which the page is complete
	for entry, err := range events(o.tx, q) {
		if err != nil {
			return page, err
		}
		s, wanted := o.storyAt(entry.Subject, entry.Time)
		wanted = wanted && isListed(s)
		if wanted && entry.Type == lineage.Emerged && q.Search == "" && q.Tag == "" { // or the log may have left the first one out
			wanted = !slices.ContainsFunc(o.inAllLanguages(s), func(other story) bool { return alertedFirst(other, s) && isListed(other) })
		}
		if wanted && len(page.Alerts) == q.Limit || tried == mostTried+q.Limit {
			page.Next = strconv.FormatUint(last, 10)
			break
		}
		tried, last = tried+1, entry.Position
		if !wanted {
			continue
		}
		alert, err := o.newAlert(entry, s, q)
		if err != nil {
			return page, err
		}
		page.Alerts = append(page.Alerts, alert)
	}
	return page, nil
}

// alertedFirst reports whether one story raised its alert before another did.
func alertedFirst(a, b story) bool {
	return !a.Emerged.IsZero() && cmp.Or(a.Emerged.Compare(b.Emerged), cmp.Compare(a.Number, b.Number)) < 0
}

// newAlert describes a story's event as the kind that a query takes it for, under
// a headline in the reader's language if there is one.
func (o *overlay) newAlert(entry store.Entry, s story, q Query) (Alert, error) {
	event, err := entry.Event()
	if err != nil {
		return Alert{}, err
	}
	event.Type, _ = q.rule().Match(event)
	r, st := event.Data.Report, o.standing(s)
	for i := range r.Sample {
		r.Sample[i].URL = stream.CleanURL(r.Sample[i].URL)
	}
	alert := Alert{newMoment(event), event.ID, event.Subject, cmp.Or(st.Name, r.Label), r.Lang, st.watched, r.Sample}
	best := slices.MinFunc(o.inAllLanguages(s), func(a, b story) int { return o.preference(a) - o.preference(b) })
	if best.ID != s.ID && q.Lang == "" {
		alert.Headline, alert.Lang = o.headline(best), best.Lang
	}
	return alert, nil
}
