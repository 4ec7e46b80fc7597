package search

import (
	"slices"
	"strings"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/stream/lang"
)

// Matches reports whether the query finds an article, just as an index would.
func (q *Query) Matches(a *stream.Article) bool {
	return q.Blank() || q.matches(languageOf(a), sourceOf(a), a.Title, a.Body)
}

// MatchesTexts is Matches for texts that have no publisher, such as a story's
// headline and label. A phrase must lie within one of them.
func (q *Query) MatchesTexts(language string, texts ...string) bool {
	return q.Blank() || q.matches(language, "", texts...)
}

func languageOf(a *stream.Article) string {
	if a.Lang == "" {
		return lang.Detect(a.Title, a.Body)
	}
	return truncate(strings.ToLower(a.Lang))
}

func sourceOf(a *stream.Article) string { return truncate(a.Source) }

// gap stands between two texts, so that no phrase spans them.
var gap = &word{plain: " ", stem: " "}

func (q *Query) matches(language, source string, texts ...string) bool {
	if q.language != "" && q.language != language {
		return false
	}
	words := make([]*word, 0, 256)
	for _, text := range texts {
		for spelling := range spellings(text) {
			words = append(words, newWord(language, spelling))
		}
		words = append(words, gap)
	}
	p := q.publishers.of(source)
	for _, clause := range q.clauses {
		if !slices.ContainsFunc(clause, func(c condition) bool { return (c.matchesPublisher(p) || c.isIn(language, words)) != c.negated }) {
			return false
		}
	}
	return true
}

func (c *condition) isIn(language string, words []*word) bool {
	if c.word != "" {
		return slices.ContainsFunc(words, newWord(language, c.word).formOf)
	}
	for end := len(c.phrase); 0 < end && end <= len(words); end++ {
		if slices.EqualFunc(words[end-len(c.phrase):end], c.phrase, func(w *word, plain string) bool { return w.plain == plain }) {
			return true
		}
	}
	return false
}
