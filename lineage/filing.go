package lineage

import (
	"math"
	"slices"
	"time"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

// ArticleEvents says which of a desk's articles raise Filed. The zero value is none.
type ArticleEvents string

// The choices.
const (
	NoArticles      ArticleEvents = "none"
	WatchedArticles ArticleEvents = "watched" // those that name a tag of the watchlist
	AllArticles     ArticleEvents = "all"
)

// ArticleChoices lists the choices.
func ArticleChoices() []ArticleEvents {
	return []ArticleEvents{NoArticles, WatchedArticles, AllArticles}
}

// On reports whether any article raises an event.
func (a ArticleEvents) On() bool { return a == WatchedArticles || a == AllArticles }

// A Filing is what Filed says of an article. The event's Report has the
// article's headline, language and tags, and a few facts of its topic.
type Filing struct {
	Article   FiledArticle `json:"article"`
	Topic     string       `json:"topic,omitempty"`
	Novelty   float64      `json:"novelty"`
	Relevance Relevance    `json:"relevance,omitempty"`
	Refiled   bool         `json:"refiled,omitzero"` // it has had an event before
}

// A FiledArticle points to an article, and says when the desk could know of it.
type FiledArticle struct {
	Citation
	Seen    time.Time `json:"seen"`
	Backlog bool      `json:"backlog,omitzero"` // it was old by then
}

// IsNews reports whether the filing is of an article that has just come out.
func (f *Filing) IsNews() bool { return !f.Refiled && !f.Article.Backlog }

// A filedArticle is one of the window that has had an event.
type filedArticle struct {
	*window.Item
	topic *Topic // that its last event named
}

// liveTopicOf returns the live topic that holds an article, or nil.
func (l *Lineage) liveTopicOf(article uint64) *Topic {
	for _, t := range l.topicsOf[article] {
		if t.Live() {
			return t
		}
	}
	return nil
}

// recallFiled goes on following those of the held items that have had an event.
func (l *Lineage) recallFiled(held []*window.Item) {
	if !l.settings.ArticleEvents.On() {
		return
	}
	for _, it := range held {
		if l.ratings[it.Number].Filed {
			l.filed[it.Number] = &filedArticle{it, l.liveTopicOf(it.Number)}
		}
	}
}

// reportArticles raises Filed for the articles that have changed their topic,
// and then for those that have arrived.
func (s *step) reportArticles() {
	if !s.settings.ArticleEvents.On() {
		return
	}
	for _, a := range s.refile() {
		s.reportArticle(a, true)
	}
	for _, it := range s.Arrived {
		if s.ratings[it.Number].Filed {
			a := &filedArticle{it, s.liveTopicOf(it.Number)}
			s.filed[it.Number] = a
			s.reportArticle(a, false)
		}
	}
}

// refile brings the filed articles' topics up to the window, and returns those
// that have changed, in (time, id) order.
func (s *step) refile() (moved []*filedArticle) {
	review := func(articles []uint64) {
		for _, number := range articles {
			if a := s.filed[number]; a != nil && a.topic != s.liveTopicOf(number) {
				a.topic = s.liveTopicOf(number)
				moved = append(moved, a)
			}
		}
	}
	for _, r := range s.revisions {
		review(r.Members)
	}
	for _, m := range s.outcome.Moves {
		review(m.Out)
	}
	for _, t := range s.outcome.Topics {
		if !t.Live() {
			review(t.Members)
		}
	}
	slices.SortFunc(moved, func(a, b *filedArticle) int { return compareItems(a.Item, b.Item) })
	return moved
}

func (s *step) reportArticle(a *filedArticle, refiled bool) {
	rating, citation := s.ratings[a.Number], cite(a.Item)
	filing := &Filing{
		Article: FiledArticle{citation, a.Available(), a.Backlog},
		Novelty: rating.Novelty, Relevance: rating.Relevance.strongest(maxTags), Refiled: refiled,
	}
	report := &Report{Headline: citation.Title, Lang: a.Language, Tags: filing.Relevance.Tags()}
	if t := a.topic; t != nil {
		filing.Topic = t.ID
		report.Label = clip(t.Label)
		report.Articles = len(t.Items)
		report.Publishers = t.Publishers
		s.nameRelatives(report, t)
	}
	s.emit(Filed, filing.Topic, Data{Filing: filing, Report: report}, a.ID)
}

// hundredths rounds a score, whose further digits would say nothing.
func hundredths(score float64) float64 { return math.Round(100*score) / 100 }

func compareItems(a, b *window.Item) int { return stream.Compare(a.Article, b.Article) }
