// Package stream defines the article, and what a source hands to the tracker.
// The sources themselves are in rss, kafka and file.
package stream

import (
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

// SourceKey identifies the article's publisher, in whatever letter case its
// Source was typed.
func (a *Article) SourceKey() string { return strings.ToLower(a.Source) }

// Compare orders articles by (time, id), the order in which a stream learns.
func Compare(a, b *Article) int {
	if c := a.Published.Compare(b.Published); c != 0 {
		return c
	}
	return strings.Compare(a.ID, b.ID)
}

// Pointers returns a pointer to each of the articles.
func Pointers(articles []Article) []*Article {
	pointers := make([]*Article, len(articles))
	for i := range articles {
		pointers[i] = &articles[i]
	}
	return pointers
}
