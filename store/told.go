package store

import "time"

// Told says that a hook has lately been sent a story's alert, or spared it. It
// is stored with the hook's cursor, so that a restart changes no later choice.
type Told struct {
	Desk  string    `json:"desk"`
	Topic string    `json:"topic"` // its id
	Time  time.Time `json:"time"`  // of the event
	// Through is the counterpart whose alert stood for this one, which was not sent.
	Through string `json:"through,omitempty"`
}

// Told returns what a sink had been told as of its cursor, the oldest first.
func (s *Store) Told(name string) (told []Told, err error) {
	err = s.View(func(tx *Tx) error {
		r, _ := getJSON[sinkRecord](tx.bucket(sinksBucket), nameKey(name))
		told = r.Told
		return nil
	})
	return told, err
}
