package newsroom

import (
	"cmp"
	"fmt"
	"maps"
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
		return life{}, fmt.Errorf("%q: %w", q.Topic, store.ErrNoTopic)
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
	held := map[uint64]bool{}
	for _, v := range l.versions {
		for _, number := range v.Articles {
			held[number] = true
		}
	}
	l.items = d.Numbered(slices.Sorted(maps.Keys(held)))
	slices.SortFunc(l.items, func(a, b *window.Item) int { return place(a).Compare(place(b)) })
	return l, nil
}

// sample returns the last version, the first, and some in between.
func (l life) sample() (versions []store.Version, older time.Time) {
	horizon, step := l.last.Since.Add(-historyWindows*l.now.length), l.now.length/(2*samples)
	earlier := func(v store.Version) (store.Version, bool) {
		if at := v.Since.Add(-step); at.After(l.Born) {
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
