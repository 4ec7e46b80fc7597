package newsroom

import (
	"cmp"
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// mostRelatives keeps a standing island's family small: it has hundreds.
const mostRelatives = 8

// A Relative is another topic, at the moment of a split or a merge.
type Relative struct {
	ID       string           `json:"id"`
	Label    string           `json:"label"` // or the editors' name
	Relation lineage.Relation `json:"relation"`
	Time     time.Time        `json:"time"`
	Articles int              `json:"articles"`
	Seen     time.Time        `json:"seen"` // a window in which it stood on its own
}

// relatives returns the topic's parent and the largest of its other kin.
func relatives(l life, edits map[string]store.Edit) []Relative {
	var parents, others []Relative
	for _, kin := range l.Desk.Kin(l.Number, l.now.End) {
		v, ok := l.Desk.Version(kin.Topic, kin.Time)
		r := Relative{v.ID, cmp.Or(edits[v.ID].Name, v.Label), kin.Relation, kin.Time, len(v.Articles), v.Since}
		switch {
		case !ok, kin.Relation == lineage.Heir: // an island that has since returned
		case kin.Relation == lineage.Parent:
			parents = append(parents, r)
		default:
			others = append(others, r)
		}
	}
	slices.SortStableFunc(others, func(a, b Relative) int { return b.Articles - a.Articles })
	list := slices.Concat(parents, head(others, mostRelatives))
	slices.SortStableFunc(list, func(a, b Relative) int { return a.Time.Compare(b.Time) })
	return list
}
