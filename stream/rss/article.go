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

// clockSkew is how far ahead a publisher's clock may run. A later date is a
// wrong zone, an embargo or an event's date, and is not used.
const clockSkew = 5 * time.Minute

// feed turns the entries of the document at address into articles.
func (c *channel) feed(address *url.URL, now time.Time) *Feed {
	// The site comes first, since another host may serve its feed. The feed's
	// own query may hold a key, which must not reach a link.
	base := &url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
	if home, err := base.Parse(c.home); err == nil && home.Host != "" {
		base = home
	}
	if len(base.String()) > maxBase { // every relative link would repeat it
		base = new(url.URL)
	}
	lang := stream.LangCode(c.lang)
	feed := &Feed{Title: fmt.Sprintf("%.*s", maxName, stream.TidyLine(c.title))}
	var dates []string
	for _, e := range c.entries {
		dates = append(dates, cmp.Or(e.dates...))
	}
	order := stream.OrderOf(dates)
	var items []item
	for _, e := range c.entries {
		a, err := e.article(base, lang, e.published(order, now))
		if err != nil {
			feed.Skipped = append(feed.Skipped, fmt.Errorf("%s: %w", e.place, err))
			continue
		}
		if strings.HasPrefix(e.guid, "http") {
			e.guid = stream.LinkKey(stream.CleanURL(e.guid))
		}
		items = append(items, item{a, e.guid})
	}
	feed.identify(items, stream.LinkKey(base.String()))
	dropSharedFooters(feed.Articles)
	return feed
}

func (e *entry) article(base *url.URL, lang string, published time.Time) (stream.Article, error) {
	if e.err != nil {
		return stream.Article{}, e.err
	}
	a := stream.Article{Published: published, Title: stream.TidyLine(e.title), URL: resolve(base, e.link), Lang: cmp.Or(e.lang, lang)}
	a.Source = e.publisher(a, base)
	for _, text := range e.texts {
		if len(text) <= len(a.Body) {
			continue
		}
		if text = dropFooter(stream.Tidy(text), a.Title); len(text) > len(a.Body) {
			a.Body = text
		}
	}
	if a.Title == "" && a.Body == "" {
		return stream.Article{}, errors.New("it has no text")
	}
	err := a.Clean()
	return a, err
}

// published returns the first usable date, or the zero time.
func (e *entry) published(order stream.DateOrder, now time.Time) time.Time {
	for _, date := range e.dates {
		if t, err := order.Parse(stream.TidyLine(stream.FromUntyped(date))); err == nil && !isPlaceholder(date, t) && t.Before(now.Add(clockSkew)) {
			return t
		}
	}
	return time.Time{}
}

// isPlaceholder knows the dates that programs write for a zero one, in any zone:
// PHP's, and the epochs of DOS, PostgreSQL and Apple.
func isPlaceholder(date string, t time.Time) bool {
	for _, zero := range [...][3]int{{1999, 11, 30}, {1980, 1, 1}, {2000, 1, 1}, {2001, 1, 1}} {
		if t.Sub(time.Date(zero[0], time.Month(zero[1]), zero[2], 0, 0, 0, 0, time.UTC)).Abs() <= 14*time.Hour {
			return true
		}
	}
	return t.IsZero() || strings.Contains(date, "-0001")
}

// publisher names who wrote an item, which in an aggregator's feed is not the site.
func (e *entry) publisher(a stream.Article, base *url.URL) string {
	// Google News has no source in its Atom feeds, only "Headline - Publisher".
	if dash := strings.LastIndex(a.Title, " - "); dash >= 0 && e.source == "" && strings.HasPrefix(a.URL, "https://news.google.com/") {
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
