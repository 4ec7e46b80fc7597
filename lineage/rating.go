package lineage

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/window"
)

// A Rating is what a lineage has judged of one article. It rests on a past that
// a restart no longer has, so it must be stored. Most articles have the zero one.
type Rating struct {
	Relevance Relevance
	Filed     bool    // it has had an event
	Novelty   float64 // if so
}

// A Rated is an item that has a new Rating.
type Rated struct {
	*window.Item
	Rating
	Had []string // the tags that it carried until now
}

// Relevance says how far an article is about each tag that it names, from 0 to 1.
type Relevance map[string]float64

// Tags returns those that the article carries, in order.
func (r Relevance) Tags() []string { return r.AtLeast(Relevant) }

// Carries reports whether a tag, in any letter case, is among the Tags.
func (r Relevance) Carries(tag string) bool {
	return slices.ContainsFunc(r.Tags(), func(own string) bool { return strings.EqualFold(own, tag) })
}

// AtLeast returns the tags that have so much relevance, in order.
func (r Relevance) AtLeast(least float64) (tags []string) {
	for tag, relevance := range r {
		if relevance >= least {
			tags = append(tags, tag)
		}
	}
	slices.Sort(tags)
	return tags
}

// strongest returns the relevance of no more than n tags.
func (r Relevance) strongest(n int) Relevance {
	if len(r) <= n {
		return r
	}
	tags := r.AtLeast(0)
	slices.SortStableFunc(tags, func(a, b string) int { return cmp.Compare(r[b], r[a]) })
	kept := Relevance{}
	for _, tag := range tags[:n] {
		kept[tag] = r[tag]
	}
	return kept
}

// rate rates the articles that have arrived. If the watchlist has changed, the
// rest of the window and the live topics first get their tags afresh.
func (s *step) rate() {
	if s.state.Watchlist != s.watchlist.digest {
		s.state.Watchlist = s.watchlist.digest
		s.retag()
	}
	events := s.settings.ArticleEvents
	for _, it := range s.Arrived {
		rating := Rating{Relevance: s.watchlist.relevance(&s.Slice, it)}
		if events == AllArticles || events == WatchedArticles && len(rating.Relevance) > 0 {
			rating.Filed = true
			rating.Novelty = hundredths(s.Novelty(it))
		}
		if rating.Filed || len(rating.Relevance) > 0 {
			s.setRating(it, rating)
		}
	}
}

func (s *step) retag() {
	for _, it := range s.Items {
		if _, arrived := slices.BinarySearchFunc(s.Arrived, it, compareItems); arrived {
			continue
		}
		rating, relevance := s.ratings[it.Number], s.watchlist.relevance(&s.Slice, it)
		if !maps.Equal(rating.Relevance, relevance) {
			rating.Relevance = relevance
			s.setRating(it, rating)
		}
	}
	for t := range s.live {
		t.Tags = s.tags(t.Items)
		s.markChanged(t)
	}
}

func (s *step) setRating(it *window.Item, rating Rating) {
	s.outcome.Ratings = append(s.outcome.Ratings, Rated{it, rating, s.ratings[it.Number].Relevance.Tags()})
	s.ratings[it.Number] = rating
}

// tags returns those that a topic of these articles carries, in order.
func (l *Lineage) tags(articles []*window.Item) []string {
	if len(l.watchlist.watches) == 0 {
		return nil
	}
	sum := Relevance{}
	for _, it := range articles {
		for tag, relevance := range l.ratings[it.Number].Relevance {
			sum[tag] += relevance
		}
	}
	return sum.AtLeast(relevantTopic * float64(len(articles)))
}
