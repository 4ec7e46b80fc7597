package newsroom

import (
	"fmt"
	"slices"
	"time"

	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/window"
)

// historyWindows is how many windows' lengths of a topic's past are read at once.
const historyWindows = 45

// A life is a topic up to some window, and the articles that it has held.
type life struct {
	store.Topic
	now   edition
	last  store.Version
	older time.Time            // set if it had articles before these
	items []*window.Item       // in time order
	out   map[uint64]time.Time // when each of those that did not stay was taken out
}

// readLife returns the life of q.Topic, or of the topic that it has merged into.
func readLife(tx *store.Tx, q Query) (life, error) {
	topic, ok := tx.ResolveAt(q.Topic, q.At)
	if !ok {
		return life{}, fmt.Errorf("%q: %w; check the id, or search for its words", q.Topic, store.ErrNoTopic)
	}
	d := topic.Desk
	w, _ := d.Window(q.at())
	l := life{Topic: topic, now: edition{w, d, d.Settings.Window.Length}, out: map[uint64]time.Time{}}
	if l.last, ok = d.Version(topic.Number, w.End); !ok {
		return life{}, fmt.Errorf("%q: %w at that time; it began at %s", q.Topic, store.ErrNoTopic, topic.Born.Format(time.RFC3339))
	}
	horizon := l.last.Since.Add(-historyWindows * l.now.length)
	for _, m := range d.Members(topic.Number, w.End) {
		if m.Joined.Before(horizon) {
			l.older = m.Joined
		} else if it := d.Item(m.Article); it != nil { // or retention has taken it
			l.items, l.out[m.Article] = append(l.items, it), m.Out
		}
	}
	slices.SortFunc(l.items, func(a, b *window.Item) int { return place(a).Compare(place(b)) })
	return l, nil
}
