package newstest

import (
	"fmt"
	"time"

	"github.com/trackerd/trackerd/stream"
)

// Noise returns n articles that share no story.
func (w *Writer) Noise(published time.Time, n int) []stream.Article {
	return w.reports(published, n)
}

// Story returns a report from each of six publishers. Every story has words of
// its own, so the vocabulary never stops growing.
func (w *Writer) Story(published time.Time) []stream.Article {
	first, words := 1e6+w.dice.Uint64N(1e9), make([]string, 7)
	for i := range words {
		words[i] = Word(first + uint64(i))
	}
	return w.reports(published, 6, words...)
}

// Wire returns hours of noise, with a story in every fourth.
func (w *Writer) Wire(from time.Time, hours int) (articles []stream.Article) {
	for hour := range hours {
		at := from.Add(time.Duration(hour) * time.Hour)
		articles = append(articles, w.Noise(at, 6)...)
		if hour%4 == 3 {
			articles = append(articles, w.Story(at.Add(time.Minute))...)
		}
	}
	return articles
}

// reports returns articles that a feed can carry unchanged: the link is the id,
// and the date is in whole seconds.
func (w *Writer) reports(published time.Time, n int, story ...string) []stream.Article {
	articles := make([]stream.Article, n)
	for i := range articles {
		a := w.Article(published.UTC().Truncate(time.Second), story...)
		a.URL = fmt.Sprintf("https://%s/%x", a.Source, w.dice.Uint64())
		a.ID = a.URL
		articles[i] = a
	}
	return articles
}
