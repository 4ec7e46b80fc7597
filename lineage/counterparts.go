package lineage

import (
	"cmp"
	"slices"

	"github.com/trackerd/trackerd/lineage/counterpart"
	"github.com/trackerd/trackerd/window"
)

// linkLanguages keeps each story linked to its counterparts: the same story in
// the desk's other languages. They form a group with one story for a language.
// Only stories that have been re-formed, or have lost a counterpart, are looked at.
func (s *step) linkLanguages() {
	var open []*Topic
	for _, t := range s.outcome.Topics {
		if !t.Live() && len(t.Counterparts) > 0 {
			open = append(open, s.unlink(t)...)
		}
	}
	if !s.updateCounterpartIndex() {
		return
	}
	for _, r := range s.revisions {
		open = append(open, r.Topic)
		if len(r.Counterparts) > 0 && s.bestLikeness(r.Topic) < counterpart.UnlinkAt {
			open = append(open, s.unlink(r.Topic)...)
		}
	}
	s.link(s.link(open)) // those that are displaced get one more try
}

// updateCounterpartIndex brings the index up to the window, and reports whether there is
// one. A desk has none while its stories are in one language.
func (s *step) updateCounterpartIndex() bool {
	if s.settings.Window.Method != window.Stories || !s.hasSeveralLanguages() {
		s.counterparts = nil
		return false
	}
	arrived, left, changed := s.Arrived, s.Left, s.outcome.Topics
	if s.counterparts == nil {
		s.counterparts = counterpart.NewIndex(s.settings.Window.Length)
		arrived = s.Items
		left = nil
		changed = s.Topics()
	}
	for _, it := range arrived {
		s.counterparts.Add(it)
	}
	for _, t := range changed {
		if t.Live() {
			s.counterparts.Set(t.Number, t.Items)
		} else {
			s.counterparts.Drop(t.Number)
		}
	}
	for _, it := range left {
		s.counterparts.Remove(it)
	}
	return true
}

func (l *Lineage) hasSeveralLanguages() bool {
	if len(l.languages) < 2 {
		return false
	}
	var first *Topic
	for t := range l.live {
		first = cmp.Or(first, t)
		if t.Lang != first.Lang {
			return true
		}
	}
	return false
}

// A pairing is two stories that may be counterparts.
type pairing struct {
	a, b     *Topic
	likeness float64
}

// link finds counterparts for some stories, the likeliest first. It returns the
// stories that have lost theirs by it.
func (s *step) link(topics []*Topic) (displaced []*Topic) {
	slices.SortFunc(topics, byNumber)
	var pairings []pairing
	for _, t := range slices.Compact(topics) {
		if !t.Live() {
			continue
		}
		for _, number := range s.counterparts.Nearest(t.Number) {
			if t.Counterparts.has(number) {
				continue
			}
			if likeness := s.counterparts.Likeness(t.Number, number); likeness >= counterpart.LinkAt {
				pairings = append(pairings, pairing{t, s.numbered[number], likeness})
			}
		}
	}
	slices.SortStableFunc(pairings, func(p, q pairing) int { return cmp.Compare(q.likeness, p.likeness) })
	for _, p := range pairings {
		rivals, ok := s.rivals(p)
		if !ok {
			continue
		}
		for _, rival := range rivals {
			s.unlink(rival)
		}
		s.setCounterparts(slices.Concat(s.group(p.a), s.group(p.b)))
		s.shareThread(s.group(p.a))
		displaced = append(displaced, rivals...)
	}
	return displaced
}

// rivals returns the stories that must give way if a pairing is to join two
// groups, one for each language that both have, and whether it may.
func (s *step) rivals(p pairing) (rivals []*Topic, ok bool) {
	if p.a.Counterparts.has(p.b.Number) {
		return nil, false
	}
	ours, theirs := s.group(p.a), s.group(p.b)
	for _, a := range ours {
		at := slices.IndexFunc(theirs, func(b *Topic) bool { return b.Lang == a.Lang })
		if at < 0 {
			continue
		}
		rival := theirs[at]
		if rival == p.b || a != p.a && s.bestLikeness(a) < s.bestLikeness(rival) {
			rival = a
		}
		if p.likeness < counterpart.DisplaceAt*s.bestLikeness(rival) {
			return nil, false
		}
		rivals = append(rivals, rival)
	}
	for _, a := range ours {
		for _, b := range theirs {
			if !slices.Contains(rivals, a) && !slices.Contains(rivals, b) && s.counterparts.Likeness(a.Number, b.Number) < counterpart.IndirectAt {
				return nil, false
			}
		}
	}
	return rivals, true
}

// bestLikeness returns a story's likeness to the closest of its counterparts.
func (s *step) bestLikeness(t *Topic) (likeness float64) {
	for _, number := range t.Counterparts {
		likeness = max(likeness, s.counterparts.Likeness(t.Number, number))
	}
	return likeness
}

// group returns a story and then its counterparts.
func (l *Lineage) group(t *Topic) []*Topic {
	group := []*Topic{t}
	for _, number := range t.Counterparts {
		group = append(group, l.numbered[number])
	}
	return group
}

// setCounterparts makes stories counterparts of one another.
func (s *step) setCounterparts(group []*Topic) {
	slices.SortFunc(group, byNumber)
	for _, t := range group {
		t.Counterparts = nil
		for _, other := range group {
			if other != t {
				t.Counterparts = append(t.Counterparts, other.Number)
			}
		}
		s.markChanged(t)
	}
}

// unlink takes a story out of its group, and returns the others.
func (s *step) unlink(t *Topic) []*Topic {
	others := s.group(t)[1:]
	s.setCounterparts(others)
	t.Counterparts = nil
	s.markChanged(t)
	return others
}

// CounterpartsOf returns the ids of a topic's counterparts, the eldest first.
func (l *Lineage) CounterpartsOf(t *Topic) (ids []string) {
	for _, number := range t.Counterparts {
		ids = append(ids, l.numbered[number].ID)
	}
	return ids
}

// closeCounterparts returns the ids of those that are almost surely the same story.
func (s *step) closeCounterparts(t *Topic) (ids []string) {
	for _, other := range s.group(t)[1:] {
		if s.counterparts.Likeness(t.Number, other.Number) >= counterpart.CloseAt {
			ids = append(ids, other.ID)
		}
	}
	return ids
}
