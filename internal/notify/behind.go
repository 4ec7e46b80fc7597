package notify

import (
	"slices"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// Sinks is the store's Sinks, with each one behind by only what it would be sent.
func (h *Hooks) Sinks() ([]store.Sink, error) {
	h.mu.Lock()
	hooks := slices.Clone(h.running)
	h.mu.Unlock()
	sinks, err := h.db.Sinks()
	if err != nil {
		return nil, err
	}
	articlesApart := slices.ContainsFunc(sinks, func(s store.Sink) bool { return s.Name == articlesSink && !s.Retired })
	for i := range sinks {
		sink := &sinks[i]
		at := slices.IndexFunc(hooks, func(r running) bool { return r.hook.Name == sink.Name })
		switch {
		case sink.Behind == 0:
		case sink.Kind == store.KafkaSink:
			if articlesApart || sink.Name == articlesSink { // otherwise it is sent the whole log
				sink.Behind, err = h.owedToKafka(*sink)
			}
		case at >= 0:
			sink.Behind, err = h.owed(hooks[at].hook)
		default:
			sink.Behind = 0 // it does not run, so it would be sent nothing
		}
		if err != nil {
			return nil, err
		}
	}
	return sinks, nil
}

// owedToKafka counts the events that one of two Kafka outputs has yet to send.
// Articles' events may be millions, so it reads only the others.
func (h *Hooks) owedToKafka(sink store.Sink) (events uint64, err error) {
	filed := sink.Behind
	err = h.db.View(func(tx *store.Tx) error {
		for e := range tx.FindEvents(store.EventFilter{Types: lineage.Filter{}.Candidates()}, sink.Cursor, true) {
			if e.Position > sink.Cursor+sink.Behind {
				break // it was committed after the sink was read
			}
			filed--
			if isForKafkaSink(e.Type, sink.Name) {
				events++
			}
		}
		return nil
	})
	if isForKafkaSink(lineage.Filed, sink.Name) {
		events += filed
	}
	return events, err
}

// owed counts the alerts that a hook has yet to be sent.
func (h *Hooks) owed(hook Hook) (alerts uint64, err error) {
	picker, err := newPicker(h.db, hook)
	if err != nil {
		return 0, err
	}
	for after := uint64(0); ; {
		entries, err := h.db.UnsentAfter(hook.Name, after, pageSize)
		if err != nil || len(entries) == 0 {
			return alerts, err
		}
		for _, entry := range entries {
			after = entry.Position
			if entry.CatchUp {
				continue
			}
			a, err := picker.pick(entry)
			if err != nil {
				return 0, err
			}
			if a != nil {
				alerts++
			}
		}
	}
}
