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
	if was == nil || r.Status != Announced {
		return
	}
	now := was.With(r.Publishers, r.Tags)
	if now.Publishers == was.Publishers && len(now.Tags) == len(was.Tags) {
		return
	}
	r.Reach = now
	if alert != nil {
		alert.Was = was
		return
	}
	report := s.describe(r, nil)
	report.Was, report.Why = was, fmt.Sprintf("%d articles from %d publishers by now", len(r.Items), r.Publishers)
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

// inherit takes over what consumers have heard of a topic that this one
// absorbs, so that they do not hear it again.
func (t *Topic) inherit(old *Topic) {
	switch {
	case old.Status == Standing && t.Status == "":
		t.Status = Standing
	case old.Status != Announced || old.Reach == nil:
	case t.Reach == nil || t.Status != Announced:
		t.Reach, t.Watched, t.Emerged = old.Reach, old.Watched, old.Emerged
	default:
		t.Reach, t.Watched = t.Reach.With(old.Reach.Publishers, old.Reach.Tags), t.Watched && old.Watched
	}
}
