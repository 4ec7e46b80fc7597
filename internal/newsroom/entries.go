package newsroom

import (
	"cmp"
	"slices"

	"github.com/trackerd/trackerd/store"
)

// shownDevelopments is how many stories an entry shows beneath its lead,
// besides those that are pinned or half as widely covered as the lead.
const shownDevelopments = 3

// Entries are the front page: the latest window's topics, gathered by thread.
type Entries struct {
	Overview
	Entries []Entry `json:"entries"` // in the order of their leads, pinned ones first
	More    int     `json:"more"`    // the entries beyond the limit
}

// An Entry is a thread's topics in the window, or a topic that has no thread.
type Entry struct {
	Thread  string     `json:"thread,omitempty"`
	Name    string     `json:"name,omitempty"`
	Pinned  bool       `json:"pinned"` // the thread is
	Muted   bool       `json:"muted"`
	Total   int        `json:"total"`             // of its topics
	Topics  []Topic    `json:"topics"`            // the first in the order asked for, and then the latest developments
	Summary []Sentence `json:"summary,omitempty"` // of the first topic, in the first few entries
}

// ReadEntries returns up to q.Limit entries as they stood at q.At. A story in
// several languages is one topic, with the figures of all. With q.Thread, the one
// entry has all of its topics.
func ReadEntries(tx *store.Tx, q Query) (Entries, error) {
	o := newOverlay(tx, q)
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
		lead, rest := e.Topics[0], e.Topics[1:]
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

// developments picks the topics to show beneath a lead: the latest that raised
// an alert, or failing those the next in order, and any too large to hide.
func developments(lead Topic, others []Topic) (shown []Topic) {
	slices.SortStableFunc(others, func(a, b Topic) int { return b.story.Emerged.Compare(a.story.Emerged) })
	for i, t := range others {
		isLarge := !t.story.Emerged.IsZero() && 2*t.Publishers >= lead.Publishers
		if i < shownDevelopments || t.Pinned || isLarge {
			shown = append(shown, t)
		}
	}
	return shown
}
