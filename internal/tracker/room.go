package tracker

import "go.uber.org/zap"

// makeRoom applies the retention ahead of a commit that the disk has refused.
func (t *Tracker) makeRoom() {
	if t.retention == 0 {
		return
	}
	now, err := t.settledEnd()
	if err == nil {
		err = t.db.MakeRoom(t.name, now.Add(-t.retention))
	}
	if err != nil {
		t.log.Debug("retention could not make room", zap.Error(err)) // the refusal has been reported
	}
}
