package store

import (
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
