package store

// Stop notes why nothing more may be posted to a sink. That lasts until it joins
// with another URL, or one of its refusals is queued to be sent again.
func (s *Store) Stop(name, reason string) error {
	return s.update(func(tx *Tx) error {
		return tx.editSink(name, func(r *sinkRecord) { r.Stopped = reason })
	})
}

// Stopped returns why a sink is stopped, or "" if it is not.
func (s *Store) Stopped(name string) (reason string, err error) {
	err = s.View(func(tx *Tx) error {
		r, _ := getJSON[sinkRecord](tx.bucket(sinksBucket), nameKey(name))
		reason = r.Stopped
		return nil
	})
	return reason, err
}
