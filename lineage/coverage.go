package lineage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/window/terms"
)

// A coverage sums up a thread's stories in one language. It fades day by day.
type coverage struct {
	Lang     string          `json:"lang"`
	Articles float64         `json:"articles"`
	Terms    profile[uint64] `json:"terms"`   // by a hash of the language and the key
	Phrases  profile[string] `json:"phrases"` // of its stories' labels

	thread      *Thread  // nil until it is added to a thread
	squaredNorm float64  // of Terms
	likeness    likeness // scratch for threads.closest
}

// coverageIn returns the thread's coverage in a language, which may be new.
func (t *Thread) coverageIn(lang string) *coverage {
	for _, c := range t.Coverage {
		if c.Lang == lang {
			return c
		}
	}
	c := &coverage{Lang: lang, thread: t}
	t.Coverage = append(t.Coverage, c)
	return c
}

// articles returns the thread's faded count of articles, in all its languages.
func (t *Thread) articles() (all float64) {
	for _, c := range t.Coverage {
		all += c.Articles
	}
	return all
}

// addToThread adds news to a thread. Its name is in one language, which changes only
// when another has come to have far more of its news.
func (s *step) addToThread(t *Thread, news *coverage) {
	c := t.coverageIn(news.Lang)
	s.threads.setTerms(c, c.Terms.plus(news.Terms, profileTerms))
	c.Articles += news.Articles
	c.Phrases = c.Phrases.plus(news.Phrases, keptPhrases)
	s.threads.markChanged(t)
	if c != t.Coverage[0] && c.Articles < renameAt*t.Coverage[0].Articles {
		return
	}
	at := slices.Index(t.Coverage, c)
	t.Coverage[0], t.Coverage[at] = c, t.Coverage[0]
	// Phrases that only swap places leave the name alone.
	phrases := c.leadingPhrases()
	named := strings.Split(t.Name, terms.LabelSeparator)
	if slices.ContainsFunc(phrases, func(phrase string) bool { return !slices.Contains(named, phrase) }) {
		t.Name = strings.Join(phrases, terms.LabelSeparator)
		t.Renamed = s.End
	}
}

// nameIn returns the thread's name for a reader of one of its stories' languages.
func (t *Thread) nameIn(lang string) string {
	at := slices.IndexFunc(t.Coverage, func(c *coverage) bool { return c.Lang == lang })
	if at <= 0 {
		return t.Name
	}
	return strings.Join(t.Coverage[at].leadingPhrases(), terms.LabelSeparator)
}

// leadingPhrases returns the heaviest phrases that repeat no word of one another.
func (c *coverage) leadingPhrases() (phrases []string) {
	var said []string
	for _, p := range c.Phrases {
		var words []string
		for word := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(p.Key, "-", " "))) {
			words = append(words, fmt.Sprintf("%.*s", sameWordLetters, word))
		}
		if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(said, word) }) {
			continue
		}
		phrases = append(phrases, p.Key)
		said = append(said, words...)
		if len(phrases) == namePhrases {
			break
		}
	}
	return phrases
}
