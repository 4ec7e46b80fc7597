package lineage

import (
	"fmt"
	"slices"
	"time"
)

// relate starts a stream for each topic that continues none, finds the splits
// and merges among the claims that lost, and moves the streams on to this window.
func (l *Lineage) relate(w *step, lost []claim) {
	for _, t := range w.topics {
		l.enter(w, t)
	}
	// Where windows share no articles, the links alone must decide.
	disjoint := w.End.Sub(l.state.End) >= l.settings.Window.Length
	for _, c := range lost {
		old, next := c.stream, c.topic.stream
		switch {
		case !old.LastSeen.Equal(l.state.End):
		case w.current[old] == nil:
			// The last few articles of a story that has ended drift into whatever is nearest.
			ended := 3*len(old.Members) < old.Peak
			if old.Heir == "" && !ended && (disjoint || 2*c.articles > l.stillHeld(old)) {
				old.Heir, l.memory.changed[old] = next.ID, true
			}
		case next.Born.Equal(w.End), next.Status == Absorbed, l.triesAgain(next, old):
			if !next.Splitting.Equal(w.End) && (disjoint || 2*c.articles > len(c.topic.Items)) {
				next.Parent, next.Splitting = old.ID, w.End
			}
		}
	}
	for _, t := range w.topics {
		l.advance(w, t)
	}
}

// triesAgain reports whether s once left parent too briefly to be announced,
// and was missing from the last window.
func (l *Lineage) triesAgain(s, parent *Stream) bool {
	return s.Status == "" && s.Parent == parent.ID && !s.LastSeen.Equal(l.state.End)
}

// enter puts a topic's stream among the recent ones, starting one if it has none.
func (l *Lineage) enter(w *step, t *current) {
	if t.stream == nil {
		l.state.Topics++
		id := l.digest(12, w.End, t.Items[0].ID, t.Lang, t.Links[0].A, t.Links[0].B)
		t.stream = &Stream{Identity: Identity{Number: l.state.Topics, ID: id, Born: w.End}}
		l.memory.byID[id], w.current[t.stream] = t.stream, t
	}
	s := t.stream
	if len(s.Members) == 0 {
		at, _ := slices.BinarySearchFunc(l.recent, s, byNumber)
		l.recent = slices.Insert(l.recent, at, s)
	}
	if l.state.End.Sub(s.LastSeen) > l.spans.settle {
		// What had begun before it went missing did not last.
		s.Splitting, s.Changing = time.Time{}, time.Time{}
	}
}

// stillHeld counts the stream's last members that the window holds.
func (l *Lineage) stillHeld(s *Stream) int {
	held := 0
	for _, number := range s.Members {
		if l.articles[number] != nil {
			held++
		}
	}
	return held
}

// advance makes a topic its stream's latest state.
func (l *Lineage) advance(w *step, t *current) {
	s := t.stream
	s.LastSeen, s.Heir, s.Members, s.Peak = w.End, "", t.members, max(s.Peak, len(t.members))
	if t.oldLinks < len(t.links) {
		l.memory.learn(s, t.links)
	}
	l.memory.changed[s] = true
}

// reportMissing tells of the announced topics that this window lacks, once it
// is clear that they are not about to come back.
func (l *Lineage) reportMissing(w *step) {
	for _, s := range l.recent {
		missing := w.End.Sub(s.LastSeen)
		if s.Status != Announced || missing <= 0 {
			continue
		}
		if heir := w.current[l.heir(s)]; heir != nil && missing > l.spans.settle {
			l.merge(w, s, heir)
		} else if missing >= l.spans.fade {
			s.Status, l.memory.changed[s] = Gone, true
			report := *s.Report
			report.Why = "it has had no place in the news for " + spell(missing)
			l.emit(w, Faded, s.ID, Data{Report: &report})
		}
	}
}

// retire takes out of the recent streams those whose articles have all left.
func (l *Lineage) retire(w *step) {
	l.recent = slices.DeleteFunc(l.recent, func(s *Stream) bool {
		if w.End.Sub(s.LastSeen) < l.settings.Window.Length {
			return false
		}
		s.Members, s.Peak, l.memory.changed[s] = nil, 0, true
		if s.Status == Standing {
			s.Status = "" // should it return, that is news
		}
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
	heir.Describe()
	into := Relative{heir.stream.ID, clip(heir.Label)}
	report := describe(heir, time.Time{})
	report.Why = fmt.Sprintf("most articles on “%s” have joined “%s”", s.Report.Label, into.Label)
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
	w.current[parent].Describe()
	from := Relative{parent.ID, clip(w.current[parent].Label)}
	report := describe(t, time.Time{})
	report.Why = fmt.Sprintf("its articles have left “%s”", from.Label)
	report.From, report.Into = []Relative{from}, []Relative{from, {s.ID, report.Label}}
	l.emit(w, Split, s.ID, Data{Report: report})
	t.announce(w.End)
}
