package newsroom

import (
	"cmp"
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
	now        edition
	versions   []store.Version // a sample, oldest first
	last, peak store.Version
	older      time.Time      // where the sample stops short of its birth
	items      []*window.Item // in time order
}

// readLife returns the life of q.Topic, or of the topic that it has merged into.
func readLife(tx *store.Tx, q Query) (life, error) {
	topic, ok := tx.ResolveAt(q.Topic, q.At)
	if !ok {
		return life{}, fmt.Errorf("%q: %w; check the id, or search for its words", q.Topic, store.ErrNoTopic)
	}
	d := topic.Desk
	w, _ := d.Window(q.at())
	l := life{Topic: topic, now: edition{w, d, d.Settings.Window.Length}}
	if l.last, ok = d.Version(topic.Number, w.End); !ok {
		return life{}, fmt.Errorf("%q: %w at that time; it began at %s", q.Topic, store.ErrNoTopic, topic.Born.Format(time.RFC3339))
	}
	l.versions, l.older = l.sample()
	l.peak = slices.MaxFunc(l.versions, func(a, b store.Version) int {
		return cmp.Or(a.Publishers-b.Publishers, len(a.Articles)-len(b.Articles))
	})
	var held []uint64
	for _, v := range l.versions {
		held = append(held, v.Articles...)
	}
	// Whoever follows an alert's link must find the articles that raised it.
	for event := range tx.TopicEvents(l.ID) {
		if event.Time.After(l.older) && !event.Time.After(w.End) {
			v, _ := d.Version(l.Number, event.Time)
			held = append(held, v.Articles...)
		}
	}
	slices.Sort(held)
	for _, number := range slices.Compact(held) {
		if it := d.Item(number); it != nil { // or retention has taken it
			l.items = append(l.items, it)
		}
	}
	slices.SortFunc(l.items, func(a, b *window.Item) int { return place(a).Compare(place(b)) })
	return l, nil
}

// sample returns the last version, the first, and those at round times between
// them, which stay the same as the topic goes on.
func (l life) sample() (versions []store.Version, older time.Time) {
	horizon, step := l.last.Since.Add(-historyWindows*l.now.length), l.now.length/(2*samples)
	earlier := func(v store.Version) (store.Version, bool) {
		if at := v.Since.Add(-1).Truncate(step); at.After(l.Born) {
			return l.Desk.Version(l.Number, at)
		}
		first, ok := l.Desk.Version(l.Number, l.Born)
		return first, ok && first.Since.Before(v.Since)
	}
	for v, ok := l.last, true; ok; v, ok = earlier(v) {
		if v.Since.Before(horizon) {
			older = v.Since
			break
		}
		versions = append(versions, v)
	}
	slices.Reverse(versions)
	return versions, older
}
