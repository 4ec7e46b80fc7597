package newsroom

import (
	"cmp"
	"slices"

	"github.com/trackerd/trackerd/store"
)

const (
	// An entry shows this many stories beneath its lead, besides any that are
	// pinned or large.
	shownDevelopments = 3

	// These are shares of the publishers of a thread's largest story. A story
	// with the first is large, and a later one with the second takes the lead.
	largeShare   = 0.5
	leadingShare = 0.6
)

// Entries are the front page: the latest window's topics, gathered by thread.
type Entries struct {
	Overview
	Entries []Entry `json:"entries"` // by their first topics in the order asked for, pinned ones first
	More    int     `json:"more"`    // the entries beyond the limit
}

// An Entry is a thread's topics in the window, or a topic that has no thread.
type Entry struct {
	Thread  string     `json:"thread,omitempty"`
	Name    string     `json:"name,omitempty"`
	Pinned  bool       `json:"pinned"` // the thread is
	Muted   bool       `json:"muted"`
	Total   int        `json:"total"`             // of its topics
	Topics  []Topic    `json:"topics"`            // the lead, and then the latest developments
	Summary []Sentence `json:"summary,omitempty"` // of the first topic, in the first few entries
}

// ReadEntries returns up to q.Limit entries as they stood at q.At. A story in
// several languages is one topic, with the figures of all. With q.Thread, the one
// entry has all of its topics.
func ReadEntries(tx *store.Tx, q Query) (Entries, error) { return newOverlay(tx, q).entries(q) }

// A FrontPage is the answers that the front page shows together.
type FrontPage struct {
	Entries
	Flow   Flow
	Alerts Alerts
}

// ReadFrontPage returns up to q.Limit entries, their flow, and some alerts. It
// is quicker than asking for each, since they share the rules' searches.
func ReadFrontPage(tx *store.Tx, q Query, alerts int) (page FrontPage, err error) {
	o := newOverlay(tx, q)
	page.Entries, err = o.entries(q)
	if err != nil {
		return page, err
	}
	page.Flow, err = o.flow(q)
	if err != nil {
		return page, err
	}
	q.Limit = alerts
	page.Alerts, err = o.alerts(q)
	return page, err
}

func (o *overlay) entries(q Query) (Entries, error) {
	front, err := o.front(q)
	topics := joinLanguages(o, front.Topics, func(t Topic) story { return t.story }, (*Topic).takeIn)
	slices.SortStableFunc(topics, q.Sort.compare)
	front.Total = len(topics)
	entries := o.gather(topics)
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return trueFirst(a.Pinned || a.Topics[0].Pinned, b.Pinned || b.Topics[0].Pinned)
	})
	page := Entries{Overview: front.Overview, Entries: head(entries, q.Limit)}
	page.More = len(entries) - len(page.Entries)
	for i := range page.Entries {
		e := &page.Entries[i]
		at := 0
		if cmp.Or(q.Sort, BySize) == BySize && q.Search == "" {
			at = leading(e.Topics)
		}
		lead, rest := e.Topics[at], slices.Concat(e.Topics[:at], e.Topics[at+1:])
		if q.Thread == "" {
			rest = developments(lead, rest)
		}
		slices.SortStableFunc(rest, ByNewest.compare)
		e.Topics = append([]Topic{lead}, rest...)
		for j := range e.Topics {
			o.finish(&e.Topics[j])
		}
		if i < summarized {
			e.Summary = o.summarize(lead.story)
		}
	}
	return page, err
}

// gather groups topics by thread, and keeps their order.
func (o *overlay) gather(topics []Topic) (entries []Entry) {
	places := map[string]int{}
	for _, t := range topics {
		key := cmp.Or(t.Thread, t.ID)
		if _, known := places[key]; !known {
			edit := o.edits[t.Thread]
			places[key] = len(entries)
			entries = append(entries, Entry{Thread: t.Thread, Name: t.ThreadName, Pinned: edit.Pinned, Muted: edit.Muted})
		}
		e := &entries[places[key]]
		e.Topics, e.Total = append(e.Topics, t), e.Total+1
	}
	return entries
}

// leading returns the place of the lead among a thread's topics, given the
// largest first. Yesterday's story must not head the news that has overtaken it.
func leading(topics []Topic) (lead int) {
	for i, t := range topics {
		rivals := !t.story.Emerged.IsZero() && float64(t.Publishers) >= leadingShare*float64(topics[0].Publishers)
		if rivals && t.Pinned == topics[0].Pinned && t.Started.After(topics[lead].Started) {
			lead = i
		}
	}
	return lead
}

// developments picks the topics to show beneath a lead: the latest that raised
// an alert or that the reader is looking for, and any too large to hide. A lone
// one takes no more room than the link to it would.
func developments(lead Topic, others []Topic) (shown []Topic) {
	slices.SortStableFunc(others, func(a, b Topic) int { return b.story.Emerged.Compare(a.story.Emerged) })
	for _, t := range others {
		isLarge := float64(t.Publishers) >= largeShare*float64(lead.Publishers)
		alerted, sought := !t.story.Emerged.IsZero(), t.Matches > 0 || len(t.Tags) > 0
		if len(others) == 1 || t.Pinned || alerted && isLarge || len(shown) < shownDevelopments && (alerted || sought || isLarge) {
			shown = append(shown, t)
		}
	}
	return shown
}
