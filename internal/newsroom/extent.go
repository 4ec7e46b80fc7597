package newsroom

import (
	"time"

	"github.com/trackerd/trackerd/store"
)

// An Extent is the desks and the times that can be asked for.
type Extent struct {
	First      time.Time `json:"first,omitzero"` // the earliest window's end
	Last       time.Time `json:"last,omitzero"`  // the latest window's end
	HopSeconds int       `json:"hop_seconds"`    // the shortest among the desks that are current
	Desks      []string  `json:"desks"`
}

// Hop returns the time between windows.
func (e Extent) Hop() time.Duration { return time.Duration(e.HopSeconds) * time.Second }

// ReadExtent returns the extent of q.Desk, or of all desks.
func ReadExtent(tx *store.Tx, q Query) (e Extent) {
	for _, d := range tx.Desks() {
		e.Desks = append(e.Desks, d.Name)
	}
	desks, _ := q.desks(tx)
	for _, d := range desks {
		for w := range d.Windows(time.Time{}, never) {
			if e.First.IsZero() || w.End.Before(e.First) {
				e.First = w.End
			}
			break
		}
	}
	current, _ := Query{Desk: q.Desk}.windows(tx)
	for i, c := range current {
		hop := int(c.desk.Settings.Window.Hop.Seconds())
		if i == 0 {
			e.Last, e.HopSeconds = c.End, hop
		}
		e.HopSeconds = min(e.HopSeconds, hop)
	}
	return e
}
