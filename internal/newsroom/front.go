package newsroom

import (
	"cmp"
	"slices"
	"time"

	"github.com/trackerd/trackerd/store"
)

// A Sort is an order of topics. Pinned ones come first in each.
type Sort string

// The orders. The default is BySize.
const (
	BySize   Sort = "size"   // by publishers, then articles
	ByRising Sort = "rising" // by Topic.Rising
	ByNewest Sort = "newest" // by Topic.Started
)

// An Overview describes the latest window, and what a query takes of it.
type Overview struct {
	Start    time.Time `json:"start,omitzero"`
	End      time.Time `json:"end,omitzero"` // zero before the first window
	Articles int       `json:"articles"`     // in the window
	Total    int       `json:"total"`        // the topics asked for, before any limit
	Muted    int       `json:"muted"`        // the muted topics that the other filters take
	Quiet    []Quiet   `json:"quiet"`        // the latest first

	// What else could be asked for.
	Extent
	Langs []string `json:"langs"`
	Tags  []string `json:"tags"`
}

// A Quiet topic is pinned, but not in the window.
type Quiet struct {
	ID    string    `json:"id"`
	Label string    `json:"label"` // or the editors' name
	Left  time.Time `json:"left"`
}

// A Front is the topics of the latest window.
type Front struct {
	Overview
	Topics []Topic `json:"topics"`
}

// ReadFront returns the topics as they stood at q.At.
func ReadFront(tx *store.Tx, q Query) (Front, error) {
	o := newOverlay(tx, q)
	f, err := o.front(q)
	f.Topics = head(f.Topics, q.Limit)
	for i := range f.Topics {
		o.finish(&f.Topics[i])
	}
	return f, err
}

// front returns all the topics that q asks for, in order and unfinished.
func (o *overlay) front(q Query) (Front, error) {
	windows, err := q.windows(o.tx)
	if err != nil {
		return Front{}, err
	}
	storyFilter, err := o.filterOf(q)
	if err != nil {
		return Front{}, err
	}
	f := Front{Overview: Overview{Extent: ReadExtent(o.tx, q)}}
	for _, e := range windows {
		f.Articles, f.Quiet = f.Articles+e.Articles, append(f.Quiet, o.quiet(e)...)
		o.addTopics(&f, e, storyFilter)
	}
	if len(windows) > 0 {
		f.End = windows[0].End
		f.Start = f.End.Add(-longest(windows))
	}
	slices.SortFunc(f.Quiet, func(a, b Quiet) int { return cmp.Or(b.Left.Compare(a.Left), cmp.Compare(a.ID, b.ID)) })
	slices.SortStableFunc(f.Topics, q.Sort.compare)
	f.Total = len(f.Topics)
	return f, nil
}

// addTopics adds what is chosen of one desk's window.
func (o *overlay) addTopics(f *Front, e deskWindow, filter storyFilter) {
	recency, words := newRecency(e), o.tx.Query(filter.Search)
	var found map[uint64]time.Time
	if filter.Search != "" {
		found = e.desk.Find(filter.Search, e.start(), e.End)
	}
	for _, s := range o.stories(e) {
		t := o.newTopic(e, s, recency)
		f.Langs, f.Tags = include(f.Langs, t.Lang), include(f.Tags, t.Tags...)
		t.Matches = count(s.Articles, found)
		if filter.Search != "" && t.Matches == 0 && !words.MatchesTexts(t.Lang, append([]string{t.Name, t.Label}, t.Terms...)...) || !filter.takes(s, t.Tags) {
			continue
		}
		if !filter.Since.IsZero() {
			if !t.Grew.After(filter.Since) {
				continue
			}
			before, _ := o.asOf(s, filter.Since)
			t.Added = len(s.Without(before.Version))
		}
		if t.Muted {
			f.Muted++
		}
		if filter.takesMuted(t.Muted) {
			f.Topics = append(f.Topics, t)
		}
	}
}

func (o *overlay) quiet(e deskWindow) (list []Quiet) {
	listed := map[string]bool{}
	for id, edit := range o.edits {
		if !edit.Pinned {
			continue
		}
		topic, ok := o.tx.ResolveAt(id, e.End)
		if !ok || topic.ID != id || topic.Desk.Name != e.desk.Name { // an absorbed topic's pin shows on its heir
			continue
		}
		s, ok := o.story(e.desk, topic.Number, e.End)
		if ok && !s.left.IsZero() && !listed[s.ID] {
			listed[s.ID], list = true, append(list, Quiet{s.ID, o.title(s), s.left})
		}
	}
	return list
}

func (s Sort) compare(a, b Topic) int {
	order := 0
	switch s {
	case ByRising:
		order = cmp.Compare(b.Rising, a.Rising)
	case ByNewest:
		order = b.Started.Compare(a.Started)
	}
	return cmp.Or(trueFirst(a.Pinned, b.Pinned), order, b.Matches-a.Matches, b.Publishers-a.Publishers, b.Articles-a.Articles)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// include adds the values to a sorted set, except an empty one.
func include(set []string, values ...string) []string {
	for _, v := range values {
		if i, found := slices.BinarySearch(set, v); !found && v != "" {
			set = slices.Insert(set, i, v)
		}
	}
	return set
}

func count(numbers []uint64, among map[uint64]time.Time) (n int) {
	for _, number := range numbers {
		if _, ok := among[number]; ok {
			n++
		}
	}
	return n
}
