package notify

import (
	"slices"

	"github.com/trackerd/trackerd/store"
)

// Sinks is the store's Sinks, with each hook behind by only what it would be sent.
func (h *Hooks) Sinks() ([]store.Sink, error) {
	h.mu.Lock()
	hooks := slices.Clone(h.running)
	h.mu.Unlock()
	sinks, err := h.db.Sinks()
	if err != nil {
		return nil, err
	}
	for i := range sinks {
		sink := &sinks[i]
		if sink.Kind == store.KafkaSink || sink.Behind == 0 {
			continue
		}
		sink.Behind = 0 // if it does not run, it would be sent nothing
		if j := slices.IndexFunc(hooks, func(r running) bool { return r.hook.Name == sink.Name }); j >= 0 {
			if sink.Behind, err = h.owed(hooks[j].hook); err != nil {
				return nil, err
			}
		}
	}
	return sinks, nil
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
