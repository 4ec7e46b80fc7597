// Package stream defines the article, and what a source hands to the tracker.
// The sources themselves are in rss, kafka and file.
package stream

import (
	"cmp"
	"strings"
	"time"
)

// An Article is one news item in plain text. It has a Title or a Body.
type Article struct {
	ID        string    `json:"id"`
	Published time.Time `json:"published,omitzero"` // UTC; zero when there is no usable date
	Title     string    `json:"title"`
	Body      string    `json:"body"`
	URL       string    `json:"url,omitempty"`
	Source    string    `json:"source,omitempty"` // the publisher, not the feed
	Lang      string    `json:"lang,omitempty"`   // ISO 639-1; empty when undeclared
	Labels    []string  `json:"labels,omitempty"` // true classes, for evaluation only

	Plain   bool `json:"plain,omitzero"` // in output: what looks like HTML in the text is not; see MarkPlain
	DayOnly bool `json:"-"`              // in input: Published is the start of a day whose time was not given

	// The remaining fields say how the article reached a tracker. An export
	// carries them so that a replay gives the events that were sent live.

	Desk        string    `json:"desk,omitempty"`
	Seen        time.Time `json:"seen,omitzero"`         // arrival, on the desk's clock
	FirstWindow time.Time `json:"first_window,omitzero"` // end of the earliest window it may join
	Backlog     bool      `json:"backlog,omitzero"`      // forms topics, but counts toward no alert
	Windows     []Span    `json:"windows,omitempty"`     // on a desk's first exported article: the runs of windows it closed
}

// A Span is a run of consecutive window ends, From and To included.
type Span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Available returns the moment from which a tracker may know the article.
func (a *Article) Available() time.Time {
	if a.Seen.After(a.Published) {
		return a.Seen
	}
	return a.Published
}

// Arrive sets Seen. The arrival also becomes the date of an article that has
// none, and of news that is dated only by the day on which it arrives.
func (a *Article) Arrive(at time.Time) {
	age := at.Sub(a.Published)
	if a.Published.IsZero() || a.DayOnly && !a.Backlog && 0 < age && age < longestDay {
		a.Published = at
	}
	a.Seen = at
	a.DayOnly = false
}

// MarkPlain sets Plain if the text looks like HTML, so that the article's JSON reads back exactly.
func (a *Article) MarkPlain() { a.Plain = looksLikeHTML(a.Title) || looksLikeHTML(a.Body) }

// SourceKey identifies the article's publisher: by its registrable domain if
// Source is a host or an address, and otherwise by its name in any letter case.
func (a *Article) SourceKey() string { return cmp.Or(Publisher(a.Source), strings.ToLower(a.Source)) }

// Compare orders articles by (time, id), the order in which a desk reads them.
func Compare(a, b *Article) int {
	if c := a.Published.Compare(b.Published); c != 0 {
		return c
	}
	return strings.Compare(a.ID, b.ID)
}

// CompareIDs orders articles by (desk, id), which brings the versions of each together.
func CompareIDs(a, b *Article) int {
	if c := strings.Compare(a.Desk, b.Desk); c != 0 {
		return c
	}
	return strings.Compare(a.ID, b.ID)
}

// Size returns about how many bytes the article takes in memory.
func (a *Article) Size() int {
	const fields = 256
	size := fields + len(a.ID) + len(a.Title) + len(a.Body) + len(a.URL) + len(a.Source)
	for _, label := range a.Labels {
		size += len(label)
	}
	return size
}

// Pointers returns a pointer to each of the articles.
func Pointers(articles []Article) []*Article {
	pointers := make([]*Article, len(articles))
	for i := range articles {
		pointers[i] = &articles[i]
	}
	return pointers
}
