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

// A Front is the front page: the topics of the latest window.
type Front struct {
	Start    time.Time `json:"start,omitzero"`
	End      time.Time `json:"end,omitzero"` // zero before the first window
	Articles int       `json:"articles"`     // in the window
	Total    int       `json:"total"`        // the topics asked for, before any limit
	Muted    int       `json:"muted"`        // the muted topics that the other filters take
	Topics   []Topic   `json:"topics"`
	Quiet    []Quiet   `json:"quiet"` // the latest first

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

// ReadFront returns the front page as it stood at q.At.
func ReadFront(tx *store.Tx, q Query) (Front, error) {
	editions, err := q.editions(tx)
	if err != nil {
		return Front{}, err
	}
	f := Front{Extent: ReadExtent(tx, q)}
	edits, words := tx.Edits(), store.NewWords(q.Search)
	for _, e := range editions {
		f.Articles, f.Quiet = f.Articles+e.Articles, append(f.Quiet, quiet(tx, e, edits)...)
		pace := newPace(e)
		found := pace.times
		if q.Search != "" {
			found = published(e.desk, q.Search, e.start(), e.End)
		}
		for _, v := range e.desk.Topics(e.End) {
			f.Langs, f.Tags = include(f.Langs, v.Lang), include(f.Tags, v.Tags...)
			if !q.covers(v.Lang, v.Tags) {
				continue
			}
			t := newTopic(e, v, edits[v.ID], pace)
			if t.Matches = count(v.Articles, found); q.Search == "" {
				t.Matches = 0
			} else if t.Matches == 0 && !words.In(append([]string{t.Name, t.Label}, t.Terms...)...) {
				continue
			}
			if !q.Since.IsZero() {
				if !t.Grew.After(q.Since) {
					continue
				}
				before, _ := e.desk.Version(v.Number, q.Since)
				t.Added = len(v.Without(before))
			}
			if t.Muted {
				f.Muted++
			}
			if q.Muted == nil || *q.Muted == t.Muted {
				f.Topics = append(f.Topics, t)
			}
		}
	}
	if len(editions) > 0 {
		f.Start, f.End = editions[0].start(), editions[0].End
	}
	slices.SortFunc(f.Quiet, func(a, b Quiet) int { return cmp.Or(b.Left.Compare(a.Left), cmp.Compare(a.ID, b.ID)) })
	slices.SortStableFunc(f.Topics, q.Sort.compare)
	f.Total, f.Topics = len(f.Topics), head(f.Topics, q.Limit)
	for i := range f.Topics {
		f.Topics[i].finish(tx)
	}
	return f, nil
}

func quiet(tx *store.Tx, e edition, edits map[string]store.Edit) (list []Quiet) {
	for id, edit := range edits {
		if !edit.Pinned {
			continue
		}
		// An absorbed topic's pin shows on its heir.
		if t, ok := tx.ResolveAt(id, e.End); ok && t.ID == id && t.Desk.Name == e.desk.Name {
			if left := e.desk.Left(t.Number, e.End); !left.IsZero() {
				v, _ := e.desk.Version(t.Number, left)
				list = append(list, Quiet{id, cmp.Or(edit.Name, v.Label), left})
			}
		}
	}
	return list
}

func (s Sort) compare(a, b Topic) int {
	if a.Pinned != b.Pinned {
		if a.Pinned {
			return -1
		}
		return 1
	}
	order := 0
	switch s {
	case ByRising:
		order = cmp.Compare(b.Rising, a.Rising)
	case ByNewest:
		order = b.Started.Compare(a.Started)
	}
	return cmp.Or(order, cmp.Compare(b.Matches, a.Matches), cmp.Compare(b.Publishers, a.Publishers), cmp.Compare(b.Articles, a.Articles))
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
