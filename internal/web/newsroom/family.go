package newsroom

import (
	"cmp"
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// A Relation says what a relative is to a topic.
type Relation string

// The relations.
const (
	Parent   Relation = "parent"   // the topic broke out of it
	Child    Relation = "child"    // it broke out of the topic
	Absorbed Relation = "absorbed" // it merged into the topic
)

// mostRelatives keeps a standing topic's family small: it has hundreds.
const mostRelatives = 8

// A Relative is another topic, at the moment of a split or a merge.
type Relative struct {
	ID       string    `json:"id"`
	Label    string    `json:"label"` // or the editors' name
	Relation Relation  `json:"relation"`
	Time     time.Time `json:"time"`
	Articles int       `json:"articles"`
	Seen     time.Time `json:"seen"` // a window in which it stood on its own
}

// relatives returns the topic's parent and the largest of its other kin.
func relatives(tx *store.Tx, l life, edits map[string]store.Edit) (list []Relative) {
	add := func(other lineage.Identity, relation Relation, when time.Time) {
		if v, ok := l.Desk.Version(other.Number, when); ok && !when.After(l.now.End) {
			list = append(list, Relative{v.ID, cmp.Or(edits[v.ID].Name, v.Label), relation, when, len(v.Articles), v.Since})
		}
	}
	for _, other := range l.Kin() {
		when, merged := store.Topic{Identity: other, Desk: l.Desk}.Merged()
		if merged = merged && other.Heir == l.ID; merged && when.Sub(other.Born) < l.now.length/24 {
			continue // a flicker of the clustering
		}
		// A topic that was absorbed and then broke out again may be older than its parent.
		if other.Parent == l.ID && other.Born.After(l.Born) {
			add(other, Child, other.Born)
		}
		if merged {
			add(other, Absorbed, when)
		}
	}
	slices.SortStableFunc(list, func(a, b Relative) int { return b.Articles - a.Articles })
	list = head(list, mostRelatives)
	if parent, ok := tx.Topic(l.Parent); ok {
		add(parent.Identity, Parent, l.Born)
	}
	slices.SortStableFunc(list, func(a, b Relative) int { return a.Time.Compare(b.Time) })
	return list
}
