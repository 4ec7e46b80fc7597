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

// A life is a story up to some window, and the articles that it has held.
type life struct {
	story
	now   deskWindow
	older time.Time            // set if it had articles before these
	items []*window.Item       // in time order
	out   map[uint64]time.Time // when each of those that did not stay was taken out
}

// life returns the life of a topic, or of the story that it has merged into.
func (o *overlay) life(id string) (life, error) {
	topic, ok := o.resolve(id)
	if !ok {
		return life{}, noTopic(id)
	}
	d := topic.Desk
	w, _ := d.Window(o.at)
	s, ok := o.story(d, topic.Number, w.End)
	if s.ID == "" {
		return life{}, fmt.Errorf("%q: %w at that time; it began at %s", id, store.ErrNoTopic, topic.Born.Format(time.RFC3339))
	}
	if !ok { // all that was left of it has been taken out
		s, _ = stored(d, topic.Number, w.End)
	}
	l := life{story: s, now: deskWindow{w, d, d.Settings.Window.Length}, out: map[uint64]time.Time{}}
	horizon := s.Since.Add(-historyWindows * l.now.length)
	for _, m := range o.members(s, w.End) {
		if m.Joined.Before(horizon) {
			l.older = m.Joined
		} else if it := d.Item(m.Article); it != nil { // or retention has taken it
			l.items, l.out[m.Article] = append(l.items, it), m.Out
		}
	}
	slices.SortFunc(l.items, func(a, b *window.Item) int { return place(a).Compare(place(b)) })
	return l, nil
}

func noTopic(id string) error {
	return fmt.Errorf("%q: %w; check the id, or search for its words", id, store.ErrNoTopic)
}
