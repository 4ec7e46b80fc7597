package notify

import (
	"fmt"
	"strings"

	"github.com/trackerd/trackerd/lineage"
)

// These are the words of a message about an article, where they differ from a topic's.

// articleSubject says what an article is about: its tags, or else those that it
// names in passing.
func articleSubject(d lineage.Data) string {
	switch {
	case len(d.Tags) > 0:
		return clip(strings.Join(d.Tags, ", "), longestSource)
	case len(d.Relevance) > 0:
		return clip("Mentions "+strings.Join(d.Relevance.AtLeast(0), ", "), longestSource)
	}
	return "Article"
}

// articleWhy gives an article's scores, by which a reader can tune a filter.
func articleWhy(d lineage.Data) string {
	why := fmt.Sprintf("Novelty %.2f", d.Novelty)
	var scores []string
	for _, tag := range d.Relevance.AtLeast(0) {
		scores = append(scores, fmt.Sprintf("%s %.2f", tag, d.Relevance[tag]))
	}
	if len(scores) > 0 {
		why += " · relevance to " + strings.Join(scores, ", ")
	}
	if d.Topic == "" {
		return why + " · in no story yet"
	}
	return fmt.Sprintf("%s · one of %d articles in its story", why, d.Articles)
}
