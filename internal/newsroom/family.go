package newsroom

import (
	"slices"
	"time"

	"github.com/trackerd/trackerd/lineage"
)

// A Relative is another topic, at the moment of a split or a merge.
type Relative struct {
	ID       string           `json:"id"`
	Label    string           `json:"label"` // or the editors' name
	Headline string           `json:"headline"`
	Relation lineage.Relation `json:"relation"`
	Time     time.Time        `json:"time"`
	Articles int              `json:"articles"`
	Seen     time.Time        `json:"seen"`     // a window in which it stood on its own
	Absorbed bool             `json:"absorbed"` // it has since merged into this story or another
}

// mostRelatives keeps a standing island's family small: it has hundreds.
const mostRelatives = 8

// relatives returns a story's parent and the largest of its other kin, and the
// number of the rest.
func (o *overlay) relatives(l life, all bool) (list []Relative, more int) {
	var parents, others []Relative
	for _, part := range o.parts(l.topic()) {
		for _, kin := range l.desk.Relatives(part.Number, l.now.End) {
			s, ok := stored(l.desk, kin.Topic, kin.Time)
			if !ok || kin.Relation == lineage.Heir || o.lead(s.topic()).ID == l.ID { // an heir is of an island that has since returned
				continue
			}
			r := Relative{ID: s.ID, Label: o.title(s), Headline: o.headline(s), Relation: kin.Relation, Time: kin.Time, Articles: len(s.Articles), Seen: s.Since}
			if kin.Relation == lineage.Parent {
				parents = append(parents, r)
			} else {
				others = append(others, r)
			}
		}
	}
	slices.SortStableFunc(others, func(a, b Relative) int { return b.Articles - a.Articles })
	if !all {
		more = max(0, len(others)-mostRelatives)
	}
	list = slices.Concat(parents, others[:len(others)-more])
	for i, r := range list {
		heir, _ := o.tx.ResolveAt(r.ID, o.at)
		list[i].Absorbed = heir.ID != r.ID
	}
	slices.SortStableFunc(list, func(a, b Relative) int { return a.Time.Compare(b.Time) })
	return list, more
}
