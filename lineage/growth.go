package lineage

import (
	"fmt"
	"slices"
	"strings"
)

// reportGrowth tells when a story that has emerged has more publishers than
// ever, or a new tag. Those who wait for either then need only the event log.
// If the topic has just raised an alert, that one says it.
func (s *step) reportGrowth(r *revision, alert *Report) {
	was := r.Reach
	if was == nil || r.Status != Announced || r.spent() {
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

// inherit takes over what consumers have heard of a topic that this one
// absorbs, so that they do not hear it again.
func (t *Topic) inherit(old *Topic) {
	switch {
	case old.Status == Standing && t.Status == "":
		t.Status = Standing
	case old.Status != Announced || old.Reach == nil:
	case t.Reach != nil && t.Status == Announced:
		t.Reach = t.Reach.With(old.Reach.Publishers, old.Reach.Tags)
		t.Watched = t.Watched && old.Watched
	case !old.Watched: // or a lower threshold could cost this one its own alert
		t.Reach, t.Watched, t.Emerged = old.Reach, false, old.Emerged
	}
}

// reportUnlogged tells of the growth that an upgrade found in no event.
func (s *step) reportUnlogged() {
	for _, t := range s.unlogged {
		s.emit(Grew, t.ID, Data{Report: t.Unlogged})
		t.Unlogged = nil
		s.touch(t)
	}
	s.unlogged = nil
}
