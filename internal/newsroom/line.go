package newsroom

import (
	"cmp"
	"slices"
	"time"
)

// A Story is one line of a timeline or a briefing.
type Story struct {
	ID         string     `json:"id"`
	Lang       string     `json:"lang"`
	Started    time.Time  `json:"started"`
	Emerged    time.Time  `json:"emerged,omitzero"`
	Left       time.Time  `json:"left,omitzero"` // the first window that lacked it
	Headline   string     `json:"headline"`
	Source     string     `json:"source,omitempty"`    // the headline's
	Publisher  string     `json:"publisher,omitempty"` // the source's name
	URL        string     `json:"url,omitempty"`       // and its link
	First      Article    `json:"first,omitzero"`      // its first report
	Name       string     `json:"name,omitempty"`      // the editors'
	Label      string     `json:"label"`               // or the editors' name
	Articles   int        `json:"articles"`
	Publishers int        `json:"publishers"`
	Summary    []Sentence `json:"summary,omitempty"` // only of a list's most prominent
}

// A line is a story on its way to being a Story.
type line struct {
	last, shown          story // how it last stood, and how it is to be shown
	first                story // in the language that had it first
	articles, publishers int
}

func newLine(last, shown story) line {
	return line{last, shown, last, len(shown.Articles), shown.Publishers}
}

// linked returns the story with the counterparts that it had at either time.
func (l line) linked() story {
	s := l.last
	s.Counterparts = slices.Concat(s.Counterparts, l.shown.Counterparts)
	return s
}

// takeIn adds a counterpart's line.
func (l *line) takeIn(other line) {
	l.articles, l.publishers = l.articles+other.articles, l.publishers+other.publishers
	l.last.Emerged = cmp.Or(l.last.Emerged, other.last.Emerged)
	if other.first.Started.Before(l.first.Started) {
		l.first = other.first
	}
}

func (o *overlay) newStory(l line) Story {
	headline := o.article(l.shown, l.shown.Headline)
	s := Story{
		ID: l.last.ID, Lang: l.last.Lang, Started: l.first.Started, Emerged: l.last.Emerged, Left: l.last.left,
		Headline: headline.Title, Source: headline.Source, Publisher: headline.Publisher, URL: headline.URL, Name: o.name(l.shown), Label: o.title(l.shown),
		Articles: l.articles, Publishers: l.publishers,
	}
	if first := o.article(l.first, l.first.First); first.ID != "" {
		s.First = first
	}
	return s
}
