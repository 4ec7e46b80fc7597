package lineage

import (
	"fmt"
	"maps"
	"slices"
)

// reportMissing raises Merged or Faded for the announced topics that this window lacks,
// once it is clear that they are not about to come back.
func (s *step) reportMissing() {
	if len(s.unended) == 0 {
		return
	}
	for _, t := range slices.SortedFunc(maps.Keys(s.unended), byNumber) {
		missing := s.End.Sub(t.Missing)
		heir := s.revisionOf(s.lastHeir(t))
		switch {
		case heir != nil && missing >= s.durations.mergeDelay:
			s.reportMerge(t, heir)
		case missing+s.settings.Window.Hop >= s.durations.fade:
			report := *t.Report
			report.Why = "it has had no place in the news for " + formatDuration(missing+s.settings.Window.Hop)
			s.nameRelatives(&report, t)
			s.emit(Faded, t.ID, Data{Report: &report})
			t.Status = Gone
			s.markChanged(t)
		}
	}
}

// lastHeir returns the last of the topics that absorbed t in turn, or t itself.
// A topic loses its heir when it returns, so the chain has no loop.
func (s *step) lastHeir(t *Topic) *Topic {
	for s.topics[t.Heir] != nil {
		t = s.topics[t.Heir]
	}
	return t
}

func (s *step) revisionOf(t *Topic) *revision {
	if t.Live() {
		for _, r := range s.revisions {
			if r.Topic == t {
				return r
			}
		}
	}
	return nil
}

func (s *step) reportMerge(t *Topic, heir *revision) {
	t.Status, t.Heir = Absorbed, heir.ID
	s.markChanged(t)
	into := Relative{heir.ID, clip(heir.Label)}
	report := s.describe(heir, nil)
	report.Why = fmt.Sprintf("“%s” has turned out to be part of this story", t.Report.Headline)
	report.From, report.Into = []Relative{{t.ID, t.Report.Label}, into}, []Relative{into}
	s.emit(Merged, t.ID, Data{Report: report})
	if heir.Status != Announced {
		heir.BelowQuorum = t.BelowQuorum
		s.announce(heir)
	}
}

// reportSplit raises Split for a part of an announced topic that has turned out to be
// a story in its own right, but is too old to emerge.
func (s *step) reportSplit(r *revision) {
	if r.parent == nil || r.parent.Status != Announced || r.parent.BelowQuorum || r.quorum.independent(r.Items) < r.quorum.needed {
		return
	}
	parent := s.revisionOf(r.parent)
	if parent == nil {
		return
	}
	from := Relative{parent.ID, clip(parent.Label)}
	report := s.describe(r, nil)
	report.Why = fmt.Sprintf("it has turned out to be another story than “%s”", cite(parent.cluster.Headlines[0]).Title)
	report.From, report.Into = []Relative{from}, []Relative{from, {r.ID, report.Label}}
	s.emit(Split, r.ID, Data{Report: report})
	r.Alerted = slices.Clone(r.Members)
	s.announce(r)
}
