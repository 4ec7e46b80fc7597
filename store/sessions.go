package store

import "time"

// StartSession keeps a browser's session until it expires, and forgets those that have.
func (s *Store) StartSession(digest []byte, now, expiry time.Time) error {
	return s.update(func(tx *Tx) error {
		w := writes{string(digest): timeKey(expiry)}
		for k, until := range tx.bucket(sessionsBucket).scan(nil, nil) {
			if !now.Before(lastTime(until)) {
				w[string(k)] = nil
			}
		}
		return write(tx.bolt, sessionsBucket, w)
	})
}

// HasSession reports whether a session has started, and has neither ended nor expired.
func (tx *Tx) HasSession(digest []byte, now time.Time) bool {
	until := tx.bucket(sessionsBucket).get(digest)
	return until != nil && now.Before(lastTime(until))
}

// EndSession forgets a session.
func (s *Store) EndSession(digest []byte) error {
	defer s.signalChange()
	return s.update(func(tx *Tx) error { return write(tx.bolt, sessionsBucket, writes{string(digest): nil}) })
}
