package store

import (
	"iter"
	"slices"
	"time"
)

// retiredKey, in the meta bucket, holds the last end of each retired desk, by name.
var retiredKey = []byte("retired")

// SetRunning records that a daemon runs these desks, so that the others are
// retired. A daemon that runs none only shows the database, and retires none.
func (s *Store) SetRunning(names []string) error {
	if len(names) == 0 {
		return nil
	}
	return s.update(func(tx *Tx) error {
		retired := map[string]time.Time{}
		for _, d := range tx.Desks() {
			if !slices.Contains(names, d.Name) {
				retired[d.Name] = d.State.End
			}
		}
		if len(retired) == 0 && tx.bucket(metaBucket).get(retiredKey) == nil {
			return nil
		}
		return tx.put(metaBucket, retiredKey, toJSON(retired))
	})
}

// Retired reports whether the last daemon left the desk out, as after a rename,
// and nothing has written to it since.
func (d *Desk) Retired() bool {
	retired, _ := getJSON[map[string]time.Time](d.tx.bucket(metaBucket), retiredKey)
	end, ok := retired[d.Name]
	return ok && end.Equal(d.State.End)
}

// feedMemory is about how far back the items reach that a new desk finds in a feed.
const feedMemory = 14 * 24 * time.Hour

// notTakenOver leaves out those of a retired desk's articles that a running desk
// had read again by a time, so that a rename doubles none.
func (d *Desk) notTakenOver(found iter.Seq2[uint64, instant], desks []*Desk, at time.Time) iter.Seq2[uint64, instant] {
	if !d.Retired() {
		return found
	}
	running := slices.DeleteFunc(slices.Clone(desks), (*Desk).Retired)
	oldest := instantOf(d.State.End.Add(-feedMemory))
	isTakenOver := func(number uint64) bool {
		own := d.Article(number)
		return own != nil && slices.ContainsFunc(running, func(other *Desk) bool {
			again := other.Article(other.Lookup(own.ID))
			return again != nil && !again.Available().After(at)
		})
	}
	return func(yield func(uint64, instant) bool) {
		for number, published := range found {
			if published >= oldest && isTakenOver(number) {
				continue
			}
			if !yield(number, published) {
				return
			}
		}
	}
}
