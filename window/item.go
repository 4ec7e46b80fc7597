package window

import (
	"iter"
	"time"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/story"
	"github.com/trackerd/trackerd/window/terms"
)

// An Item is an article in a desk.
type Item struct {
	*stream.Article
	Number uint64 // unique in the desk, from 1, in order of arrival; Close sets it if it is 0
	Repeats

	// These are set while a window holds it.
	Publisher string       // the article's SourceKey
	Language  string       // the article's Lang, or else the one that was detected
	Place     *story.Place // among the stories; a copy has none. It must be stored
	text      *terms.Text
}

// Repeats are the parts of an article that its window had seen before. They
// depend on articles that may have left, so they must be stored.
type Repeats struct {
	Boilerplate []byte // a bit for each word that is left out
	CopyOf      uint64 // the Number of the article it repeats, or 0
}

func (it *Item) hold(text *terms.Text) {
	it.text, it.Publisher, it.Language = text, text.Publisher, text.Lang
}

// Time returns when the item was news: on its arrival if the desk was watching,
// and otherwise at its date.
func (it *Item) Time() time.Time {
	if it.Backlog {
		return it.Published
	}
	return it.Available()
}

// Headline returns the item's title without its publisher's suffix, or the
// opening of its body if it has no title.
func (it *Item) Headline() string { return terms.Headline(it.Article, it.Boilerplate) }

// Keys yields the keys of the item's terms, in order of first use. A window must
// hold the item.
func (it *Item) Keys() iter.Seq[string] { return it.text.Keys() }

// IDs returns the ids of the items' articles.
func IDs(items []*Item) []string {
	ids := make([]string, len(items))
	for i, it := range items {
		ids[i] = it.ID
	}
	return ids
}

func compareItems(a, b *Item) int { return stream.Compare(a.Article, b.Article) }

func textsOf(items []*Item) []*terms.Text {
	texts := make([]*terms.Text, len(items))
	for i, it := range items {
		texts[i] = it.text
	}
	return texts
}

func articlesOf(items []*Item) []*stream.Article {
	articles := make([]*stream.Article, len(items))
	for i, it := range items {
		articles[i] = it.Article
	}
	return articles
}
