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
	feed := &Feed{Title: fmt.Sprintf("%.*s", maxName, stream.PlainLine(c.title))}
	var items []item
	for _, e := range c.entries {
		a, err := e.article(base, lang, now)
		if err != nil {
			feed.Skipped = append(feed.Skipped, fmt.Errorf("%s: %w", e.place, err))
			continue
		}
		if strings.HasPrefix(e.guid, "http") {
			e.guid = stream.LinkKey(stream.CleanURL(e.guid))
		}
		items = append(items, item{a, e.guid})
	}
	feed.Articles = identify(items, stream.LinkKey(base.String()))
	dropSharedFooters(feed.Articles)
	return feed
}

func (e *entry) article(base *url.URL, lang string, now time.Time) (stream.Article, error) {
	if e.err != nil {
		return stream.Article{}, e.err
	}
	a := stream.Article{Title: stream.PlainLine(e.title), URL: resolve(base, e.link), Lang: cmp.Or(e.lang, lang)}
	a.Source = e.publisher(a, base)
	for _, text := range e.texts {
		if len(text) <= len(a.Body) {
			continue
		}
		if text = dropFooter(stream.PlainText(text), a.Title); len(text) > len(a.Body) {
			a.Body = text
		}
	}
	for _, date := range e.dates {
		if t, err := stream.ParseDate(date); err == nil && !t.IsZero() && !isPlaceholder(date) && t.Before(now.Add(clockSkew)) {
			a.Published = t
			break
		}
	}
	if a.Title == "" && a.Body == "" {
		return stream.Article{}, errors.New("it has no text")
	}
	err := a.Clean()
	return a, err
}

// isPlaceholder knows the dates that PHP, and so WordPress, writes for a zero one.
func isPlaceholder(date string) bool {
	return strings.Contains(date, "-0001") || strings.Contains(date, "30 Nov 1999 00:00") || strings.Contains(date, "1999-11-30T00:00")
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
	switch {
	case err != nil, link == "", strings.HasPrefix(link, "www."):
		return link
	case strings.HasSuffix(u.Host, ".google.com") && u.Path == "/url", // Google Alerts
		strings.HasSuffix(u.Host, ".bing.com") && u.Path == "/news/apiclick.aspx":
		return cmp.Or(u.Query().Get("url"), link)
	case strings.HasPrefix(strings.ToLower(link), u.Scheme+"://"):
		return link // as written, not encoded anew
	}
	return u.String()
}

type item struct {
	stream.Article
	guid string
}

// identify gives each article an id that survives re-polling, and drops repeats.
//
// The link is best: it outlasts an edited headline or a regenerated GUID, and is
// the same in every feed. A link that is missing, shared or only the home page
// yields to the GUID, and a GUID that is missing or shared yields to the text.
func identify(items []item, home string) []stream.Article {
	links, guids := sharing{}, sharing{}
	for _, it := range items {
		links.add(stream.LinkKey(it.URL), it)
		guids.add(it.guid, it)
	}
	articles := make([]stream.Article, 0, len(items))
	taken := map[string]bool{}
	for _, it := range items {
		link := stream.LinkKey(it.URL)
		switch {
		case strings.ContainsAny(link, "/?#") && link != home && !links[link].shared:
			it.ID = stream.DeriveID(link)
		case it.guid != "" && it.guid != link && !guids[it.guid].shared:
			// A GUID such as "17" is unique only within its own feed.
			it.ID = stream.DeriveID(home, link, it.guid)
		default:
			it.ID = stream.DeriveID(it.Source, link, it.Title, it.Body)
		}
		if !taken[it.ID] {
			articles, taken[it.ID] = append(articles, it.Article), true
		}
	}
	return articles
}

// sharing tells which keys belong to items with different texts.
type sharing map[string]owner

type owner struct {
	title, body string
	shared      bool
}

func (s sharing) add(key string, it item) {
	last, known := s[key]
	s[key] = owner{it.Title, it.Body, last.shared || known && (last.title != it.Title || last.body != it.Body)}
}
