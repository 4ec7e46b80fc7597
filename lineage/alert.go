package lineage

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/chance"
)

// report raises a topic's events for this window.
func (s *step) report(r *revision) {
	alert := s.reportNew(r)
	if alert == nil {
		alert = s.reportSurge(r)
	}
	if alert == nil {
		s.reportSplit(r)
	}
	s.reportGrowth(r, alert)
	s.reportShift(r)
	if r.Status == Announced && len(r.Items) > r.Report.Articles {
		r.Report = s.describe(r, nil)
	}
	if n := len(r.Past); n == 0 || s.End.Sub(r.Past[n-1].End) >= s.settings.Window.Length {
		r.Past = r.Past[max(n+1-pastWindows, 0):]
		r.Past = append(r.Past, Size{s.End, len(r.Items), r.language.articles()})
	}
}

// reportNew announces a story once, when a quorum of publishers have fresh
// reports in it that have had no alert. It returns the alert's report, or nil.
func (s *step) reportNew(r *revision) *Report {
	announced := r.Status == Announced && r.Reach != nil
	needed := s.watchlist.threshold(r.quorum.needed, r.Tags)
	if announced {
		needed = r.quorum.needed
	}
	if r.Status == Preexisting || announced && !r.BelowQuorum || len(r.Items) < needed {
		return nil
	}
	news := s.unalerted(r, s.durations.fresh)
	publishers := r.quorum.independent(news)
	if publishers < needed {
		backlog := slices.DeleteFunc(slices.Clone(r.Items), func(it *window.Item) bool { return !it.Backlog })
		if r.Status == "" && r.quorum.independent(backlog) >= r.quorum.needed {
			r.Status = Preexisting
		}
		return nil
	}
	// A watchlist only adds an earlier alert. The story gets another when it
	// reaches the desk's own quorum, unless that follows at once.
	r.BelowQuorum = publishers < r.quorum.needed
	if !r.BelowQuorum {
		r.Alerted = slices.Clone(r.Members)
	}
	kind := Emerged
	switch {
	case announced && s.End.Sub(r.Emerged) <= s.durations.atOnce:
		return nil
	case announced:
		kind = Surged
	case r.Status.ended():
		kind = Revived
	}
	return s.alert(r, kind, news, needed)
}

// reportSurge raises an alert when a known topic's share of its language's
// latest articles is unlikely, given its past share. It compares shares, so
// that a busy hour is no surge. It returns the alert's report, or nil.
func (s *step) reportSurge(r *revision) *Report {
	if r.Status == "" || r.BelowQuorum || s.End.Sub(r.lastAlert()) <= s.durations.cooldown {
		return nil
	}
	news := s.unalerted(r, s.durations.surge)
	needed := s.watchlist.threshold(r.quorum.needed, r.Tags)
	if r.quorum.independent(news) < needed {
		return nil
	}
	since := s.End.Add(-s.durations.surge)
	allNow := max(r.language.articles()-r.language.before(since), len(news))
	past := len(r.Items) - len(news)
	allPast := r.language.articles() - allNow - r.language.before(r.First.Published)
	for _, size := range r.Past {
		if !size.End.After(s.start()) {
			past += size.Articles
			allPast += size.Desk
		}
	}
	if allPast <= 0 {
		return nil
	}
	// At a steady share, each of its articles is a recent one at this rate.
	rate := chance.NewRate(float64(allNow) / float64(allNow+allPast))
	logP := rate.LogAtLeast(len(news), len(news)+past)
	if logP > surgeLogP {
		return nil
	}
	kind := Surged
	if r.Status.ended() {
		kind = Revived
	}
	r.Alerted = slices.Clone(r.Members)
	report := s.alert(r, kind, news, needed)
	e := report.Evidence
	e.LogP = math.Round(10*logP) / 10
	e.Expected = math.Round(10*float64(max(past, 1)*allNow)/float64(allPast)) / 10
	report.Why += fmt.Sprintf(", where its past predicts %v", e.Expected)
	return report
}

// unalerted returns a topic's articles of the last span that are not backlog, and have had no alert.
func (s *step) unalerted(r *revision, span time.Duration) (news []*window.Item) {
	// Those of the last hop count as if they had come at its end.
	since := s.End.Add(-span - min(s.settings.Window.Hop, span/4))
	for _, it := range r.Items {
		if !it.Backlog && !it.Time().Before(since) && !r.Alerted.has(it.Number) {
			news = append(news, it)
		}
	}
	return news
}

// alert raises an event for some news, and returns its report.
func (s *step) alert(r *revision, kind Type, news []*window.Item, needed int) *Report {
	earliest := slices.MinFunc(news, func(a, b *window.Item) int { return a.Time().Compare(b.Time()) })
	e := &Evidence{
		Since: earliest.Time(), Articles: len(news), Publishers: min(r.quorum.independent(news), publishers(news)),
		Needed: needed, Cohesion: hundredths(r.cluster.Cohesion),
	}
	report := s.describe(r, news)
	report.Evidence = e
	report.Why = fmt.Sprintf("%d articles from %d publishers in %s", e.Articles, e.Publishers, formatDuration(s.End.Sub(e.Since)))
	if r.quorum.newswire {
		report.Why = fmt.Sprintf("%d articles in %s", e.Articles, formatDuration(s.End.Sub(e.Since)))
	}
	if kind == Surged {
		r.Surged = s.End
	} else {
		r.Emerged = s.End
		r.Reach = &Reach{kind, r.Publishers, report.Tags}
	}
	if parent := s.topics[r.Parent]; kind == Emerged && parent != nil && parent.Report != nil {
		report.From = []Relative{{parent.ID, clip(parent.Label)}}
	}
	s.emit(kind, r.ID, Data{Report: report})
	s.announce(r)
	return report
}

// announce records that consumers now know the topic as it stands.
func (s *step) announce(r *revision) {
	r.Status = Announced
	r.Report = s.describe(r, nil)
	r.Leading = leading(r.Terms)
	r.Shifted = s.End
}
