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
// A story that had dwindled to a third before it was absorbed has merged with
// nothing: it ended, and an old link must still open it.
func readLife(tx *store.Tx, q Query) (life, error) {
	topic, ok := tx.Topic(q.Topic)
	if !ok {
		return life{}, fmt.Errorf("%q: %w", q.Topic, store.ErrNoTopic)
	}
	l, ok := sampleLife(topic, q.at())
	if !ok {
		return life{}, fmt.Errorf("%q: %w at that time; it began at %s", q.Topic, store.ErrNoTopic, topic.Born.Format(time.RFC3339))
	}
	for passed := map[string]bool{}; l.absorbed() && !passed[l.Heir] && 3*len(l.last.Articles) > len(l.peak.Articles); {
		passed[l.ID] = true
		heir, ok := tx.Topic(l.Heir)
		if !ok {
			break // retention has deleted it
		}
		next, ok := sampleLife(heir, q.at())
		if !ok {
			break
		}
		l = next
	}
	held := map[uint64]bool{}
	for _, v := range l.versions {
		for _, number := range v.Articles {
			held[number] = true
		}
	}
	l.items = l.Desk.Numbered(slices.Sorted(maps.Keys(held)))
	slices.SortFunc(l.items, func(a, b *window.Item) int { return place(a).Compare(place(b)) })
	return l, nil
}

func (l life) absorbed() bool { return l.Heir != "" && !l.Absorbed().After(l.now.End) }

// sampleLife returns a life without its items.
func sampleLife(topic store.Topic, at time.Time) (l life, ok bool) {
	d := topic.Desk
	w, _ := d.Window(at)
	l = life{Topic: topic, now: edition{w, d, d.Settings.Window.Length}}
	if l.last, ok = d.Version(topic.Number, w.End); !ok {
		return l, false
	}
	horizon, step := l.last.Since.Add(-historyWindows*l.now.length), l.now.length/(2*samples)
	earlier := func(v store.Version) (store.Version, bool) {
		if at := v.Since.Add(-step); at.After(topic.Born) {
			return d.Version(topic.Number, at)
		}
		first, ok := d.Version(topic.Number, topic.Born)
		return first, ok && first.Since.Before(v.Since)
	}
	for v := l.last; ok; v, ok = earlier(v) {
		if v.Since.Before(horizon) {
			l.older = v.Since
			break
		}
		l.versions = append(l.versions, v)
	}
	slices.Reverse(l.versions)
	l.peak = slices.MaxFunc(l.versions, func(a, b store.Version) int {
		return cmp.Or(a.Publishers-b.Publishers, len(a.Articles)-len(b.Articles))
	})
	return l, true
}
