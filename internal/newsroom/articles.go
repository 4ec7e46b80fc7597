package newsroom

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/terms/lang"
)

const (
	excerptLength = 240 // in runes
	// mostRead bounds the articles that one page of a search looks through, so
	// that a rare word in years of news answers as fast as a common one.
	mostRead = 100_000
)

// An Article is as much of one as a list shows.
type Article struct {
	ID        string    `json:"id"`
	Desk      string    `json:"desk"`
	Published time.Time `json:"published"`
	Title     string    `json:"title"`
	Excerpt   string    `json:"excerpt,omitempty"`
	URL       string    `json:"url,omitempty"` // only ever http or https
	Source    string    `json:"source,omitempty"`
}

// cite returns an article without its excerpt.
func cite(it *window.Item) Article {
	return Article{ID: it.ID, Desk: it.Desk, Published: it.Published, Title: it.Headline(), URL: stream.CleanURL(it.URL), Source: it.Source}
}

func newArticle(it *window.Item) Article {
	a := cite(it)
	if a.Excerpt = fmt.Sprintf("%.*s", excerptLength, it.Body); len(a.Excerpt) < len(it.Body) {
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
	Next     string    `json:"next,omitempty"` // the cursor of the next page; a short page may have one
}

// ReadArticles returns a page of the articles that q asks for.
func ReadArticles(tx *store.Tx, q Query) (Articles, error) {
	items, next, err := findItems(tx, q)
	page := Articles{Next: next}
	for _, it := range items {
		page.Articles = append(page.Articles, newArticle(it))
	}
	return page, err
}

func findItems(tx *store.Tx, q Query) (items []*window.Item, next string, err error) {
	before := slices.MinFunc([]store.Place{
		{Published: q.at()}, {Published: cmp.Or(q.To, never)}, cmp.Or(q.Before, store.Place{Published: never}),
	}, store.Place.Compare)
	candidates := deskItems
	if q.Topic != "" {
		candidates = topicItems
	}
	all, err := candidates(tx, q, before)
	if err != nil {
		return nil, "", err
	}
	read := 0
	for p, it := range all {
		if read++; read > mostRead || q.Limit > 0 && len(items) == q.Limit && it != nil {
			return items, formatCursor(before), nil
		}
		before = p
		if it == nil || it.Available().After(q.at()) {
			continue
		}
		if q.Lang == "" || strings.EqualFold(q.Lang, it.Lang) || it.Lang == "" && strings.EqualFold(q.Lang, lang.Detect(it.Title, it.Body)) {
			items = append(items, it)
		}
	}
	return items, "", nil
}

// deskItems yields every place before one, with its item if the search finds it.
func deskItems(tx *store.Tx, q Query, before store.Place) (iter.Seq2[store.Place, *window.Item], error) {
	desks, err := q.desks(tx)
	return func(yield func(store.Place, *window.Item) bool) {
		for p, found := range store.Search(desks, store.NewWords(q.Search), q.From, before) {
			var it *window.Item
			if found {
				it = desks[slices.IndexFunc(desks, func(d *store.Desk) bool { return d.Name == p.Desk })].Item(p.Number)
			}
			if !yield(p, it) {
				return
			}
		}
	}, err
}

// topicItems is deskItems for the articles of one topic.
func topicItems(tx *store.Tx, q Query, before store.Place) (iter.Seq2[store.Place, *window.Item], error) {
	l, err := readLife(tx, q)
	words := store.NewWords(q.Search)
	return func(yield func(store.Place, *window.Item) bool) {
		for _, it := range slices.Backward(l.items) {
			wanted := place(it).Compare(before) < 0 && !it.Published.Before(q.From) && words.In(it.Title, it.Body, it.Source)
			if wanted && !yield(place(it), it) {
				return
			}
		}
	}, err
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
