package lineage

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/chance"
)

const (
	// Known topics are tested at every arrival, so a surge must be this unlikely.
	surgeLogP = -9
	// pastWindows is how many window lengths of its past a topic's rate is held against.
	pastWindows = 7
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
		r.Past = append(r.Past[max(n+1-pastWindows, 0):], Tally{s.End, len(r.Items), r.language.articles()})
	}
}

// reportNew is the rule for a story's one announcement: a quorum of voices
// among its fresh reports that have had no alert.
func (s *step) reportNew(r *revision) *Report {
	announced := r.Status == Announced && r.Reach != nil
	needed := s.watchlist.lower(r.quorum.needed, r.Tags)
	if announced {
		needed = r.quorum.needed
	}
	if r.Status == Standing || announced && !r.Watched || len(r.Items) < needed {
		return nil
	}
	news := s.news(r, s.spans.fresh)
	voices := r.quorum.voices(news)
	if voices < needed {
		backlog := slices.DeleteFunc(slices.Clone(r.Items), func(it *window.Item) bool { return !it.Backlog })
		if r.Status == "" && r.quorum.voices(backlog) >= r.quorum.needed {
			r.Status = Standing
		}
		return nil
	}
	// A watchlist only adds an earlier alert. The desk's own rule goes on as if
	// there had been none, and tells when it is met, unless that is at once.
	r.Watched = voices < r.quorum.needed
	if !r.Watched {
		r.Told = slices.Clone(r.Members)
	}
	kind := Emerged
	switch {
	case announced && s.End.Sub(r.Emerged) <= s.spans.fresh/6:
		return nil
	case announced:
		kind = Surged
	case r.Status.ended():
		kind = Revived
	}
	return s.alert(r, kind, news, needed)
}

// reportSurge tells when a known topic takes a share of its language's latest
// articles that its past makes unlikely. A busy hour swells both alike.
func (s *step) reportSurge(r *revision) *Report {
	if r.Status == "" || r.Watched || s.End.Sub(r.lastAlert()) <= s.spans.cooldown {
		return nil
	}
	news := s.news(r, s.spans.burst)
	needed := s.watchlist.lower(r.quorum.needed, r.Tags)
	if r.quorum.voices(news) < needed {
		return nil
	}
	since := s.End.Add(-s.spans.burst)
	allNow := max(r.language.articles()-r.language.before(since), len(news))
	past := len(r.Items) - len(news)
	allPast := r.language.articles() - allNow - r.language.before(r.First.Published)
	for _, tally := range r.Past {
		if !tally.End.After(s.start()) {
			past += tally.Articles
			allPast += tally.Desk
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
	r.Told = slices.Clone(r.Members)
	report := s.alert(r, kind, news, needed)
	e := report.Evidence
	e.LogP = math.Round(10*logP) / 10
	e.Expected = math.Round(10*float64(max(past, 1)*allNow)/float64(allPast)) / 10
	report.Why += fmt.Sprintf(", where its past predicts %v", e.Expected)
	return report
}

// news returns a topic's reports of the last span that may count toward an alert.
func (s *step) news(r *revision, span time.Duration) (news []*window.Item) {
	// Those of the last hop count as if they had come at its end.
	since := s.End.Add(-span - min(s.settings.Window.Hop, span/4))
	for _, it := range r.Items {
		if !it.Backlog && !it.Time().Before(since) && !r.Told.has(it.Number) {
			news = append(news, it)
		}
	}
	return news
}

// alert raises an event for some news, and returns its report.
func (s *step) alert(r *revision, kind Type, news []*window.Item, needed int) *Report {
	earliest := slices.MinFunc(news, func(a, b *window.Item) int { return a.Time().Compare(b.Time()) })
	e := &Evidence{
		Since: earliest.Time(), Articles: len(news), Publishers: min(r.quorum.voices(news), publishers(news)),
		Needed: needed, Cohesion: math.Round(100*r.cluster.Cohesion) / 100,
	}
	report := s.describe(r, news)
	report.Evidence = e
	report.Why = fmt.Sprintf("%d articles from %d publishers in %s", e.Articles, e.Publishers, spell(s.End.Sub(e.Since)))
	if r.quorum.newswire {
		report.Why = fmt.Sprintf("%d articles in %s", e.Articles, spell(s.End.Sub(e.Since)))
	}
	if kind == Surged {
		r.Surged = s.End
	} else {
		r.Emerged, r.Reach = s.End, &Reach{kind, r.Publishers, report.Tags}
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
