package rss

import (
	"cmp"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/stream"
)

// newArticles returns the articles that are new in a reading of the feed.
func (p *feedPoller) newArticles(feed *Feed, now time.Time) []stream.Article {
	if len(feed.Articles) == 0 { // a feed may be empty while it is rebuilt, so nothing is forgotten
		return nil
	}
	s := &p.state
	s.Publisher = feed.Publisher()
	news := p.limitToAllowance(rememberItems(s, feed), now)
	followed := now.Sub(s.LastRead) <= p.settings.Interval+maxUnread
	for i := range news {
		a := &news[i]
		a.Backlog = !followed && !p.datedAsNews(a, now)
		arrived := now
		if a.Backlog {
			arrived = a.Published
		}
		if arrived.After(s.LastNewItem) {
			s.LastNewItem = arrived
		}
		// News that is dated too early would soon leave a short window, so it takes its arrival time.
		if age := now.Sub(a.Published); followed && age <= maxZoneError && age > p.settings.Window*3/4 {
			a.Published = time.Time{}
		}
	}
	s.LastRead = now
	if len(feed.Skipped) > 0 && len(news) > 0 {
		p.log.Warn("feed is partly unreadable", p.logField(), zap.Int("faults", len(feed.Skipped)), zap.Error(feed.Skipped[0]))
	}
	return news
}

// datedAsNews reports whether an item says that it came out lately, and since the
// feed last answered. That is never so in a feed's first answer.
func (p *feedPoller) datedAsNews(a *stream.Article, now time.Time) bool {
	last := p.state.LastSuccess
	return hasTimeOfDay(a) && !last.IsZero() && a.Published.After(last.Add(-clockSkew)) && now.Sub(a.Published) < maxNewsAge
}

// limitToAllowance returns the newest of the articles that the feed's allowance covers.
func (p *feedPoller) limitToAllowance(articles []stream.Article, now time.Time) []stream.Article {
	const day, perItem = 24 * time.Hour, 24 * time.Hour / dailyItems
	s := &p.state
	spent := min(max(s.AllowanceFullAt.Sub(now), 0), day)
	if allowed := int((day - spent) / perItem); len(articles) > allowed {
		if !s.Flooding() {
			p.log.Warn("feed is over its limit of items, and the excess is dropped", p.logField(), zap.Int("items_a_day", dailyItems))
		}
		s.Dropped += uint64(len(articles) - allowed)
		s.LastDropped = now
		slices.SortStableFunc(articles, func(a, b stream.Article) int {
			return cmp.Or(b.Published, now).Compare(cmp.Or(a.Published, now))
		})
		articles = articles[:allowed]
	}
	s.AllowanceFullAt = now.Add(spent + time.Duration(len(articles))*perItem)
	return articles
}

// Publisher returns the source of most of the feed's articles, or "" if it has many.
func (f *Feed) Publisher() string {
	sources := make([]string, len(f.Articles))
	for i, a := range f.Articles {
		sources[i] = a.Source
	}
	return stream.Majority(sources)
}
