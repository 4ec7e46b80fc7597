package store

import "time"

// A RecentAlert is one that a hook has lately sent, or skipped. It
// is stored with the hook's cursor, so that a restart changes no later choice.
type RecentAlert struct {
	Desk  string    `json:"desk"`
	Topic string    `json:"topic"` // its id
	Time  time.Time `json:"time"`  // of the event
	// CoveredBy is the counterpart for whose alert this one was skipped.
	CoveredBy string `json:"through,omitempty"`
}

// RecentAlerts returns those of a sink as of its cursor, the oldest first.
func (s *Store) RecentAlerts(name string) (recent []RecentAlert, err error) {
	err = s.View(func(tx *Tx) error {
		r, _ := getJSON[sinkRecord](tx.bucket(sinksBucket), nameKey(name))
		recent = r.Recent
		return nil
	})
	return recent, err
}
