package store

import "time"

// BriefingState says how far a hook's daily briefings have come.
type BriefingState struct {
	Due   time.Time `json:"due"`   // of the last that is done with, or else when they began
	Date  string    `json:"date"`  // of that one, in its own zone
	End   time.Time `json:"end"`   // of the news in the last that was delivered
	Error string    `json:"error"` // why the last attempt failed
}

// BriefingState returns a sink's record, which is zero if it has none.
func (s *Store) BriefingState(sink string) (b BriefingState, err error) {
	err = s.View(func(tx *Tx) error {
		r, _ := getJSON[sinkRecord](tx.bucket(sinksBucket), nameKey(sink))
		b = r.Briefed
		return nil
	})
	return b, err
}

// SetBriefingState replaces a sink's record. One with a new date and no error counts as a delivery.
func (s *Store) SetBriefingState(sink string, b BriefingState) error {
	return s.update(func(tx *Tx) error {
		return tx.editSink(sink, func(r *sinkRecord) {
			if b.Date > r.Briefed.Date && b.Error == "" {
				r.Sink.Delivered++
				r.Sink.Sent = time.Now().UTC()
				if r.Sink.Failing.IsZero() { // it has recovered from any refusal
					r.Sink.Error = ""
				}
			}
			r.Briefed = b
		})
	})
}
