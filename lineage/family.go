package lineage

import (
	"slices"
	"time"
)

// relate starts a stream for each topic that continues none, finds the splits
// and merges since the last window, and moves the streams on to this one.
func (l *Lineage) relate(w *step) {
	before := slices.Clone(l.recent)
	for _, t := range w.topics {
		if t.stream == nil {
			l.state.Topics++
			t.stream = &Stream{Identity: Identity{Number: l.state.Topics, Born: w.End}}
			t.stream.ID = l.digest(12, w.End, t.Items[0].ID, t.Lang, t.Links[0].A, t.Links[0].B)
			l.memory.byID[t.stream.ID] = t.stream
		}
		if len(t.stream.Members) == 0 {
			l.recent = append(l.recent, t.stream)
		}
		w.current[t.stream] = t
	}
	slices.SortFunc(l.recent, byNumber)

	for _, s := range before {
		if s.LastSeen.Equal(l.state.End) {
			l.follow(w, s)
		}
	}
	for _, t := range w.topics {
		l.advance(w, t)
	}
}

// follow looks at where the articles of one of the last window's topics went.
func (l *Lineage) follow(w *step, s *Stream) {
	_, goesOn := w.current[s]
	held := 0
	for _, number := range s.Members {
		if w.articles[number] != nil {
			held++
		}
	}
	for _, share := range w.whereabouts(s) {
		other := share.topic.stream
		switch {
		case !goesOn && 2*share.articles > held:
			s.Heir = other.ID
			l.memory.changed[s] = true
			return
		case goesOn && !other.LastSeen.Equal(l.state.End) && 2*share.articles > len(share.topic.Items):
			if other.Born.Equal(w.End) || other.Status == Absorbed {
				other.Parent, other.Splitting = s.ID, w.End
			}
		}
	}
}

// advance makes a topic its stream's latest state.
func (l *Lineage) advance(w *step, t *current) {
	s := t.stream
	s.LastSeen, s.Heir, s.Members = w.End, "", s.Members[:0]
	for _, it := range t.Items {
		s.Members = append(s.Members, it.Number)
	}
	if t.oldLinks < len(t.links) {
		l.memory.learn(s, t.links)
	}
	l.memory.changed[s] = true
}

// reportMissing tells of the announced topics that this window lacks, once it
// is clear that they are not about to come back.
func (l *Lineage) reportMissing(w *step) {
	l.recent = slices.DeleteFunc(l.recent, func(s *Stream) bool {
		missing := w.End.Sub(s.LastSeen)
		if s.Status == Announced && missing > 0 {
			if heir := w.current[l.heir(s)]; heir != nil && missing > l.spans.settle {
				l.merge(w, s, heir)
			} else if missing >= l.spans.fade {
				s.Status, l.memory.changed[s] = Gone, true
				report := *s.Report
				report.Why = "it has had no place in the news for " + spell(missing)
				l.emit(w, Faded, s.ID, Data{Report: &report})
			}
		}
		if missing < l.settings.Window.Length || s.Status == Announced {
			return false
		}
		s.Members, l.memory.changed[s] = nil, true
		return true
	})
}

// heir returns the last of the streams that absorbed s in turn, or s itself.
// A stream loses its heir when it returns, so the chain has no loop.
func (l *Lineage) heir(s *Stream) *Stream {
	for l.memory.byID[s.Heir] != nil {
		s = l.memory.byID[s.Heir]
	}
	return s
}

func (l *Lineage) merge(w *step, s *Stream, heir *current) {
	s.Status, s.Heir, l.memory.changed[s] = Absorbed, heir.stream.ID, true
	into := Relative{heir.stream.ID, clip(heir.Label)}
	report := describe(heir, "most of its articles have joined "+into.Label)
	report.From, report.Into = []Relative{{s.ID, s.Report.Label}, into}, []Relative{into}
	l.emit(w, Merged, s.ID, Data{Report: report})
	if heir.stream.Status != Announced {
		heir.announce(w.End)
	}
}

// reportSplit tells of a topic that has left an announced one, once it has
// lasted and is a story in its own right.
func (l *Lineage) reportSplit(w *step, t *current) {
	s := t.stream
	if s.Splitting.IsZero() || w.End.Sub(s.Splitting) < l.spans.settle {
		return
	}
	s.Splitting = time.Time{}
	parent := l.memory.byID[s.Parent]
	if parent == nil || parent.Status != Announced || w.current[parent] == nil || w.quorum.voices(t.articles) < w.quorum.needed {
		return
	}
	from := Relative{parent.ID, clip(w.current[parent].Label)}
	report := describe(t, "most of its articles have left "+from.Label)
	report.From, report.Into = []Relative{from}, []Relative{from, {s.ID, report.Label}}
	l.emit(w, Split, s.ID, Data{Report: report})
	t.announce(w.End)
}
