package rss

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/trackerd/trackerd/stream"
)

// feed turns the entries into articles.
func (c *parsedFeed) feed(from provenance, now time.Time) *Feed {
	base, public := c.bases(from.address)
	lang := stream.LangCode(c.lang)
	feed := &Feed{Title: stream.TidyLine(c.title), ttl: c.ttl}
	var dates []string
	for _, e := range c.entries {
		dates = append(dates, cmp.Or(e.dates...))
	}
	order := stream.OrderOf(dates)
	var items []candidate
	for _, e := range c.entries {
		a, err := e.article(public, lang)
		if err != nil {
			feed.Skipped = append(feed.Skipped, fmt.Errorf("%s: %w", e.place, err))
			continue
		}
		a.Published, a.DayOnly = e.published(order, now)
		if strings.HasPrefix(e.guid, "http") {
			e.guid = stream.LinkKey(stream.CleanURL(e.guid))
		}
		items = append(items, candidate{Article: a, guid: e.guid, link: stream.LinkKey(stream.CleanURL(resolve(base, e.link)))})
	}
	feed.identify(items, stream.LinkKey(base.String()), from.key)
	dropSharedFooters(feed.Articles)
	fillLanguage(feed.Articles)
	for i := range feed.fingerprints { // only now, since a footer makes short texts alike
		feed.fingerprints[i].Opening = feed.Articles[i].OpeningWords()
	}
	return feed
}

// bases returns what relative links are relative to: the site, since another host
// may serve its feed, or else the feed. The feed's path and query may hold a key,
// so the links that people see are resolved against public, which has neither.
func (c *parsedFeed) bases(address *url.URL) (base, public *url.URL) {
	base = &url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
	public = &url.URL{Scheme: address.Scheme, Host: address.Host, Path: "/"}
	if home, err := base.Parse(c.home); err == nil && home.Host != "" {
		base = home
	}
	if home, err := public.Parse(c.home); err == nil && home.Host != "" {
		public = home
	}
	if strings.Trim(public.Path, "/") == strings.Trim(address.Path, "/") { // the feed names itself as its site
		public = &url.URL{Scheme: public.Scheme, Host: public.Host, Path: "/"}
	}
	if len(base.String()) > maxBaseURL { // every relative link would repeat it
		return new(url.URL), new(url.URL)
	}
	return base, public
}

func (e *entry) article(base *url.URL, lang string) (stream.Article, error) {
	if e.err != nil {
		return stream.Article{}, e.err
	}
	a := stream.Article{Title: stream.TidyLine(e.title), URL: resolve(base, e.link), Lang: cmp.Or(e.lang, lang)}
	a.Source = e.publisher(a, base)
	for _, text := range e.texts {
		if len(text) <= len(a.Body) || isGoogleNews(a.URL) {
			continue
		}
		text = dropFooter(stream.Tidy(text), a.Title)
		if len(text) > len(a.Body) {
			a.Body = text
		}
	}
	if a.Title == "" && a.Body == "" {
		return stream.Article{}, errors.New("it has no text")
	}
	err := a.Clean()
	return a, err
}

// isGoogleNews reports whether a link is one of Google News, whose links change
// from fetch to fetch, and whose texts only list headlines, most of them other publishers'.
func isGoogleNews(link string) bool { return strings.HasPrefix(link, "https://news.google.com/") }

// published returns the first usable date, or the zero time. RSS has no form for
// a day alone, so publishers write it as midnight in their own zone.
func (e *entry) published(order stream.DateOrder, now time.Time) (t time.Time, dayOnly bool) {
	for _, date := range e.dates {
		date = stream.TidyLine(stream.FromUntyped(date))
		if t, err := order.Parse(date); err == nil && !isPlaceholder(date, t) && t.Before(now.Add(clockSkew)) {
			return t, stream.NamesOnlyDay(date) || strings.Contains(date, " 00:00:00") || strings.Contains(date, "T00:00:00")
		}
	}
	return time.Time{}, false
}

// isPlaceholder reports whether a date is what a program writes for none, in any
// zone: PHP's zero, and the epochs of DOS, PostgreSQL and Apple.
func isPlaceholder(date string, t time.Time) bool {
	for _, zero := range [...][3]int{{1999, 11, 30}, {1980, 1, 1}, {2000, 1, 1}, {2001, 1, 1}} {
		if t.Sub(time.Date(zero[0], time.Month(zero[1]), zero[2], 0, 0, 0, 0, time.UTC)).Abs() <= maxZoneError {
			return true
		}
	}
	return t.IsZero() || strings.Contains(date, "-0001")
}

// publisher names who wrote an item, which in an aggregator's feed is not the site.
func (e *entry) publisher(a stream.Article, base *url.URL) string {
	// Google News has no source in its Atom feeds, only "Headline - Publisher".
	if dash := strings.LastIndex(a.Title, " - "); dash >= 0 && e.source == "" && isGoogleNews(a.URL) {
		return a.Title[dash+len(" - "):]
	}
	return stream.Publisher(cmp.Or(stream.CleanURL(e.source), stream.CleanURL(a.URL), base.String()))
}

// resolve returns the absolute address that a link finally stands for.
func resolve(base *url.URL, link string) string {
	link = strings.TrimSpace(link)
	u, err := base.Parse(link)
	if err != nil { // perhaps for a bare percent sign
		u, err = base.Parse(strings.ReplaceAll(link, "%", "%25"))
	}
	switch {
	case err != nil, link == "", strings.HasPrefix(link, "www."):
		return link
	case base.Host != "" && strings.HasPrefix(link, base.Host+"/"):
		return base.Scheme + "://" + link
	case strings.HasSuffix(u.Host, ".google.com") && u.Path == "/url", // Google Alerts
		strings.HasSuffix(u.Host, ".bing.com") && u.Path == "/news/apiclick.aspx":
		return cmp.Or(u.Query().Get("url"), link)
	case strings.HasPrefix(strings.ToLower(link), u.Scheme+"://"):
		return link // as written, not encoded anew
	}
	return u.String()
}
