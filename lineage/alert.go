package lineage

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/chance"
)

var (
	kCoh   = float32(0.15)
	kSlow  = float32(2)
	kBreak = float32(2)
	kSurge = float32(-9)
)

// reportTopic raises a topic's events for this window.
func (l *Lineage) reportTopic(w *step, t *current) {
	s := t.stream
	if needed := l.watchlist.lower(w.quorum.needed, t.Tags); len(t.Items) >= needed {
		if !l.reportNew(w, t, needed) {
			l.reportSurge(w, t, needed)
		}
	}
	l.reportSplit(w, t)
	if s.Status == Announced {
		l.reportChange(w, t)
		if len(t.Items) > s.Report.Articles {
			s.Report = describe(t, "")
		}
	}
	if s.Status == Announced || s.Status == Standing {
		for _, a := range t.articles {
			if a.coverage = max(a.coverage, told); a.Published.Sub(s.lastAlert()) < l.spans.cooldown {
				a.coverage = alerted
			}
		}
	}
	if n := len(s.Past); n == 0 || w.End.Sub(s.Past[n-1].End) >= l.settings.Window.Length {
		s.Past = append(s.Past[max(n-6, 0):], Tally{w.End, len(t.Items), len(w.Items)})
	}
}

// reportNew announces a topic if it is a story that consumers have not heard.
func (l *Lineage) reportNew(w *step, t *current, needed int) bool {
	s := t.stream
	if s.Status == Standing || s.Status == Announced && !s.Emerged.IsZero() || l.settings.Window.Method == window.Stories && t.Cohesion < float64(kCoh) {
		return false
	}
	recently, start := w.End.Add(-l.spans.fresh), w.End.Add(-l.settings.Window.Length)
	var evidence *Evidence
	for _, rule := range [...]struct {
		since  time.Time
		heard  coverage
		needed int
	}{
		{recently, untold, needed},
		{start, untold, int(kSlow * float32(needed))},   // a story that builds slowly
		{recently, told, int(kBreak * float32(needed))}, // one that breaks out of a standing topic
	} {
		news := t.news(start, rule.heard)
		if rule.heard == told {
			news = t.news(recently, told)
		}
		if e := w.weigh(t.news(rule.since, rule.heard), rule.since, rule.needed); e != nil && 2*len(news) > len(t.Items) {
			evidence = e
			break
		}
	}
	if evidence == nil {
		backlog := slices.DeleteFunc(slices.Clone(t.articles), func(a *article) bool { return !a.Backlog })
		if s.Status == "" && w.quorum.voices(backlog) >= needed {
			s.Status = Standing
		}
		return false
	}
	kind, why := Emerged, "a new story: "
	if s.Status == Gone || !s.Emerged.IsZero() {
		kind, why = Revived, "back in the news: "
	}
	s.Emerged = w.End
	l.alert(w, t, kind, why+w.spellEvidence(evidence), evidence)
	return true
}

// reportSurge tells when a known topic takes a share of the desk's latest
// articles that its past makes unlikely. A busy hour swells both alike.
func (l *Lineage) reportSurge(w *step, t *current, needed int) {
	s := t.stream
	if s.Status != Announced && s.Status != Standing || w.End.Sub(s.lastAlert()) <= l.spans.cooldown {
		return
	}
	since := w.End.Add(-l.spans.burst)
	news := t.news(since, told)
	evidence := w.weigh(news, since, needed)
	if evidence == nil {
		return
	}
	past, deskPast := countBefore(t.Items, since), countBefore(w.Items, since)
	deskNow := len(w.Items) - deskPast
	for _, tally := range s.Past {
		if !tally.End.After(w.End.Add(-l.settings.Window.Length)) {
			past, deskPast = past+tally.Articles, deskPast+tally.Desk
		}
	}
	if deskPast == 0 {
		return
	}
	// At a steady share, each of its articles is a recent one at this rate.
	rate := chance.NewRate(float64(deskNow) / float64(deskNow+deskPast))
	logP := rate.LogAtLeast(len(news), len(news)+past)
	if logP > float64(kSurge) {
		return
	}
	evidence.LogP, evidence.Expected = math.Round(10*logP)/10, math.Round(10*float64(max(past, 1)*deskNow)/float64(deskPast))/10
	s.Surged = w.End
	l.alert(w, t, Surged, fmt.Sprintf("%s, where its past predicts %v", w.spellEvidence(evidence), evidence.Expected), evidence)
}

func (l *Lineage) alert(w *step, t *current, kind Type, why string, e *Evidence) {
	report := describe(t, why)
	report.Evidence = e
	l.emit(w, kind, t.stream.ID, Data{Report: report})
	t.announce(w.End)
}

// news returns the topic's articles since a time that may count toward an
// alert, leaving out those that are better covered than heard.
func (t *current) news(since time.Time, heard coverage) []*article {
	var news []*article
	for _, a := range t.articles[countBefore(t.Items, since):] {
		if !a.Backlog && a.coverage <= heard {
			news = append(news, a)
		}
	}
	return news
}

// weigh returns the evidence in some news, or nil if it has too few voices.
func (w *step) weigh(news []*article, since time.Time, needed int) *Evidence {
	if len(news) < needed {
		return nil
	}
	voices := w.quorum.voices(news)
	if voices < needed {
		return nil
	}
	return &Evidence{Since: since, Articles: len(news), Publishers: min(voices, publishers(news)), Needed: needed}
}

func countBefore(items []*window.Item, t time.Time) int {
	return sort.Search(len(items), func(i int) bool { return !items[i].Published.Before(t) })
}
