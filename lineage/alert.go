package lineage

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/chance"
)

const (
	// A looser cluster is more often a theme than an event.
	storyCohesion = 0.22
	// Any theme gathers voices in time, so a story that builds slowly must be
	// tighter still, and needs twice as many.
	slowCohesion = 0.27
	// Every known topic is tested in every window, so a surge must be this unlikely.
	surgeLogP = -9
	// pastWindows is how many window lengths of its past a topic's rate is held against.
	pastWindows = 7
)

// reportTopic raises a topic's events for this window.
func (l *Lineage) reportTopic(w *step, t *current) {
	s := t.stream
	l.reportSplit(w, t)
	if needed := l.watchlist.lower(w.quorum.needed, t.Tags); len(t.Items) >= needed {
		if l.reportNew(w, t, needed); !s.Emerged.Equal(w.End) {
			l.reportSurge(w, t, needed)
		}
	}
	if s.Status == Announced {
		l.reportChange(w, t)
		if len(t.Items) > s.Report.Articles {
			s.Report = describe(t, time.Time{})
		}
	}
	l.cover(w, t)
	if n := len(s.Past); n == 0 || w.End.Sub(s.Past[n-1].End) >= l.settings.Window.Length {
		s.Past = append(s.Past[max(n+1-pastWindows, 0):], Tally{w.End, len(t.Items), len(w.Items)})
	}
}

// cover records which of a topic's articles consumers have heard of.
func (l *Lineage) cover(w *step, t *current) {
	if t.stream.Status == "" {
		return
	}
	heard, lastAlert := t.articles, t.stream.lastAlert()
	if t.stream.Status == Gone {
		// Its latest reports add up toward a revival, however many windows they span.
		heard = heard[:countBefore(t.Items, w.End.Add(l.settings.Window.Hop-l.spans.settle))]
	}
	for _, a := range heard {
		a.coverage = max(a.coverage, told)
		if a.Published.Before(lastAlert) {
			a.coverage = alerted
		}
	}
}

// reportNew announces a topic if it is a story that consumers have not heard.
func (l *Lineage) reportNew(w *step, t *current, needed int) {
	s := t.stream
	if s.Status == Standing || s.Status == Announced && !s.lastAlert().IsZero() {
		return
	}
	evidence := l.novelty(w, t, needed)
	if evidence == nil {
		backlog := slices.DeleteFunc(slices.Clone(t.articles), func(a *article) bool { return !a.Backlog })
		if s.Status == "" && w.quorum.voices(backlog) >= needed {
			s.Status = Standing
		}
		return
	}
	kind := Emerged
	if s.Status.ended() {
		kind = Revived
	}
	s.Emerged = w.End
	l.alert(w, t, kind, w.spellEvidence(evidence), evidence)
}

// novelty returns the evidence that a topic is news, or nil.
func (l *Lineage) novelty(w *step, t *current, needed int) *Evidence {
	cohesion := t.Cohesion
	if l.settings.Window.Method != window.Stories {
		cohesion = 1 // islands have none to judge by
	}
	recently := w.End.Add(-l.spans.fresh)
	unheard, fresh := t.news(time.Time{}, untold), t.news(recently, untold)
	switch {
	case 2*len(unheard) <= len(t.Items):
		// It began inside a known topic, and must have stayed apart from it.
		news := t.news(recently, told)
		if cohesion >= storyCohesion && 3*len(news) > 2*len(t.Items) && w.End.Sub(t.stream.Born) >= l.spans.settle {
			return w.weigh(news, w.quorum.raise(needed, 2))
		}
	case cohesion >= slowCohesion:
		return cmp.Or(w.weigh(fresh, needed), w.weigh(unheard, w.quorum.raise(needed, 2)))
	case cohesion >= storyCohesion:
		return w.weigh(fresh, needed)
	case 3*len(fresh) > 2*len(t.Items):
		return w.weigh(fresh, w.quorum.raise(needed, 3)) // however loose it is, so many at once are news
	}
	return nil
}

// reportSurge tells when a known topic takes a share of the desk's latest
// articles that its past makes unlikely. A busy hour swells both alike.
func (l *Lineage) reportSurge(w *step, t *current, needed int) {
	s := t.stream
	if s.Status == "" {
		return
	}
	if w.End.Sub(s.lastAlert()) <= l.spans.cooldown {
		if s.Surged.After(s.Emerged) {
			return
		}
		// A story emerges while it is small. One that takes off says so, once.
		needed = w.quorum.raise(w.quorum.needed, 2)
	}
	since := w.End.Add(-l.spans.burst)
	news := t.news(since, told)
	evidence := w.weigh(news, needed)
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
	if logP > surgeLogP {
		return
	}
	evidence.Since = since
	evidence.LogP, evidence.Expected = math.Round(10*logP)/10, math.Round(10*float64(max(past, 1)*deskNow)/float64(deskPast))/10
	kind, when := Surged, &s.Surged
	if s.Status.ended() {
		kind, when = Revived, &s.Emerged
	}
	*when = w.End
	l.alert(w, t, kind, fmt.Sprintf("%s, where its past predicts %v", w.spellEvidence(evidence), evidence.Expected), evidence)
}

func (l *Lineage) alert(w *step, t *current, kind Type, why string, e *Evidence) {
	report := describe(t, e.Since)
	report.Why, report.Evidence, e.Cohesion = why, e, math.Round(100*t.Cohesion)/100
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
func (w *step) weigh(news []*article, needed int) *Evidence {
	if len(news) < needed {
		return nil
	}
	voices := w.quorum.voices(news)
	if voices < needed {
		return nil
	}
	return &Evidence{Since: news[0].Published, Articles: len(news), Publishers: min(voices, publishers(news)), Needed: needed}
}

func countBefore(items []*window.Item, t time.Time) int {
	return sort.Search(len(items), func(i int) bool { return !items[i].Published.Before(t) })
}
