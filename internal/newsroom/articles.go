package newsroom

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/search"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

const excerptLength = 240 // in runes

// An Article is as much of one as a list shows.
type Article struct {
	ID        string    `json:"id"`
	Desk      string    `json:"desk"`
	Published time.Time `json:"published"`
	Title     string    `json:"title"`
	Excerpt   string    `json:"excerpt,omitempty"`
	URL       string    `json:"url,omitempty"` // only ever http or https
	Source    string    `json:"source,omitempty"`
	Publisher string    `json:"publisher,omitempty"` // the source's name

	// Its story and the watchlist's tags at the query's time. Only ReadArticles sets these.
	Topic         string            `json:"topic,omitempty"` // the id
	TopicHeadline string            `json:"topic_headline,omitempty"`
	Tags          []string          `json:"tags,omitempty"`
	Relevance     lineage.Relevance `json:"relevance,omitempty"` // also of those that it names in passing
}

// cite returns an article without its excerpt.
func (o *overlay) cite(it *window.Item) Article {
	return Article{
		ID: it.ID, Desk: it.Desk, Published: it.Published, Title: it.Headline(), URL: stream.CleanURL(it.URL),
		Source: it.Source, Publisher: o.publishers.Of(it.Source).Name,
	}
}

func (o *overlay) newArticle(it *window.Item) Article {
	a := o.cite(it)
	a.Excerpt = fmt.Sprintf("%.*s", excerptLength, it.Body)
	if len(a.Excerpt) < len(it.Body) {
		if space := strings.LastIndexByte(a.Excerpt, ' '); space > len(a.Excerpt)/2 {
			a.Excerpt = a.Excerpt[:space]
		}
		a.Excerpt += "…"
	}
	return a
}

func place(it *window.Item) store.Place {
	return store.Place{Published: it.Published, Number: it.Number, Desk: it.Desk}
}

// Articles are one page of a list, newest first.
type Articles struct {
	Articles []Article `json:"articles"`
	Total    int       `json:"total"`          // on all the pages
	Next     string    `json:"next,omitempty"` // the cursor of the next page
}

// ReadArticles returns a page of the articles that q asks for, each with its story.
func ReadArticles(tx *store.Tx, q Query) (Articles, error) {
	found, err := findPage(tx, q)
	page := Articles{Total: found.total, Next: found.next()}
	o := newOverlay(tx, q)
	desks, homes := map[string]*store.Desk{}, map[string]*homes{} // by name
	for _, it := range found.items {
		if homes[it.Desk] == nil {
			desks[it.Desk] = tx.Desk(it.Desk)
			homes[it.Desk] = o.newHomes(desks[it.Desk])
		}
		a := o.newArticle(it)
		a.Topic, a.TopicHeadline = homes[it.Desk].of(it.Number)
		a.Relevance = desks[it.Desk].Rating(it.Number, q.at()).Relevance
		a.Tags = a.Relevance.Tags()
		page.Articles = append(page.Articles, a)
	}
	return page, err
}

// An itemPage is the items of one page, newest first.
type itemPage struct {
	items []*window.Item
	total int
	more  bool
}

func (p itemPage) next() string {
	if !p.more {
		return ""
	}
	return formatCursor(place(p.items[len(p.items)-1]))
}

func findPage(tx *store.Tx, q Query) (found itemPage, err error) {
	words := tx.Query(q.Search).InLanguage(q.Lang)
	to := slices.MinFunc([]time.Time{q.at(), cmp.Or(q.To, never)}, time.Time.Compare)
	page := store.Page{From: q.From, To: to, At: q.at(), Tag: q.Tag, Before: q.Before, Limit: q.Limit}
	if q.Topic != "" {
		l, err := newOverlay(tx, q).life(q.Topic)
		if err == nil && q.Tag != "" {
			l.items = slices.DeleteFunc(l.items, func(it *window.Item) bool { return !l.desk.Rating(it.Number, q.at()).Relevance.Carries(q.Tag) })
		}
		return pageOf(l.items, words, page), err
	}
	desks, err := q.desks(tx)
	places, total, more := store.Newest(desks, words, page)
	found = itemPage{total: total, more: more}
	for _, p := range places {
		d := desks[slices.IndexFunc(desks, func(d *store.Desk) bool { return d.Name == p.Desk })]
		it := d.Item(p.Number)
		if it == nil {
			return itemPage{}, fmt.Errorf("%w: the search index of desk %s has the missing article %d", store.ErrDamaged, p.Desk, p.Number)
		}
		found.items = append(found.items, it)
	}
	return found, err
}

// pageOf searches items that are in time order.
func pageOf(items []*window.Item, words *search.Query, page store.Page) (found itemPage) {
	for _, it := range slices.Backward(items) {
		if it.Published.Before(page.From) || !it.Published.Before(page.To) || it.Available().After(page.At) || !words.Matches(it.Article) {
			continue
		}
		found.total++
		switch {
		case page.Before != store.Place{} && place(it).Compare(page.Before) >= 0:
		case page.Limit > 0 && len(found.items) == page.Limit:
			found.more = true
		default:
			found.items = append(found.items, it)
		}
	}
	return found
}

func formatCursor(p store.Place) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d %d %d %q", p.Published.Unix(), p.Published.Nanosecond(), p.Number, p.Desk))
}

// ParseCursor returns the Query.Before that a page's Next stands for.
func ParseCursor(cursor string) (p store.Place, err error) {
	var seconds, nanos int64
	text, _ := base64.RawURLEncoding.DecodeString(cursor) // what is left of a bad one fails below
	if _, err := fmt.Sscanf(string(text), "%d %d %d %q", &seconds, &nanos, &p.Number, &p.Desk); err != nil {
		return p, errors.New("it is not the next of an earlier page")
	}
	p.Published = time.Unix(seconds, nanos).UTC()
	return p, nil
}
