package lineage

import (
	"fmt"
	"slices"
	"strings"
)

// reportGrowth raises Grew when a story that has emerged has more publishers
// than ever, or a new tag, so that a filter on either needs only the event log.
// If the topic has just raised an alert, it adds the growth to that instead.
func (s *step) reportGrowth(r *revision, alert *Report) {
	was := r.Reach
	if was == nil || r.Status != Announced || r.dwindled() {
		return
	}
	now := was.With(r.Publishers, r.Tags)
	if !now.Exceeds(was) {
		return
	}
	r.Reach = now
	if alert != nil {
		alert.Was = was
		return
	}
	report := s.describe(r, nil)
	report.Was = was
	report.Why = fmt.Sprintf("%d articles from %d publishers by now", len(r.Items), r.Publishers)
	if tags := slices.DeleteFunc(slices.Clone(now.Tags), func(tag string) bool { return slices.Contains(was.Tags, tag) }); len(tags) > 0 {
		report.Why += ", and it has come to be about " + clip(strings.Join(tags, ", "))
	}
	report.Evidence = &Evidence{Since: r.Items[0].Published, Articles: len(r.Items), Publishers: r.Publishers, Needed: now.Publishers}
	s.emit(Grew, r.ID, Data{Report: report})
}

// With returns the reach of a story that has also had these publishers and tags.
func (r *Reach) With(publishers int, tags []string) *Reach {
	all := slices.Concat(r.Tags, tags)
	slices.Sort(all)
	all = slices.Compact(all)
	return &Reach{r.Since, max(r.Publishers, publishers), all[:min(len(all), maxTags)]}
}

// Exceeds reports whether a reach goes beyond an earlier one of its story.
func (r *Reach) Exceeds(was *Reach) bool {
	return r.Publishers > was.Publishers || len(r.Tags) > len(was.Tags)
}

// inherit takes over the announcement of a topic that this one absorbs, so
// that the same story is not announced again.
func (t *Topic) inherit(old *Topic) {
	switch {
	case old.Status == Preexisting && t.Status == "":
		t.Status = Preexisting
	case old.Status != Announced || old.Reach == nil:
	case t.Reach != nil && t.Status == Announced:
		t.Reach = t.Reach.With(old.Reach.Publishers, old.Reach.Tags)
		t.BelowQuorum = t.BelowQuorum && old.BelowQuorum
	case !old.BelowQuorum: // a watchlist's early alert must not cost this one its own
		t.Reach, t.BelowQuorum, t.Emerged = old.Reach, false, old.Emerged
	}
}

// reportUpgradedGrowth raises Grew for the growth that an upgrade found in no event.
func (s *step) reportUpgradedGrowth() {
	for _, t := range s.unreported {
		s.emit(Grew, t.ID, Data{Report: t.Unreported})
		t.Unreported = nil
		s.markChanged(t)
	}
	s.unreported = nil
}
