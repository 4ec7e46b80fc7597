package window

import (
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/terms"
)

// An Item is an article in a desk.
type Item struct {
	*stream.Article
	Number uint64 // unique in the desk, from 1, in order of arrival
	Reading

	text *terms.Text // while a window holds it
}

// A Reading is what a window decided about an article when it admitted it. It
// rests on a past that a restart no longer has, so it must be stored.
type Reading struct {
	Boilerplate []byte // a bit for each word that is left out
	CopyOf      uint64 // the Number of the article it repeats, or 0
}

// A Cluster is a story or an island.
type Cluster struct {
	Lang     string
	Label    string
	Terms    []Term  // most telling first
	Links    []Link  // strongest first
	Items    []*Item // in (time, id) order
	Also     []*Item // those that belong here second
	Headline *Item   // the most representative of Items
	Ranked   []*Item // Headline and the runners-up, in order
	Cohesion float64 // of a story: the mean cosine of its pairs

	Query    string    // of an island: its members, as a Boolean search over keys
	Children []Cluster // of an island: the islands among its own articles

	describe func(*Cluster) // set until a terse window's story is described
}

// Describe fills in the Label, Headline, Ranked and each Term's Word, which a
// terse window leaves out. It is for one goroutine for each Slice.
func (c *Cluster) Describe() {
	if c.describe != nil {
		c.describe(c)
		c.describe = nil
	}
}

// A Term is a stem, and the word that people wrote for it.
type Term struct {
	Key  string `json:"key"`
	Word string `json:"word"`
}

// A Link joins the keys of two terms that occur together too often for chance.
type Link struct {
	A    string  `json:"a"`
	B    string  `json:"b"`
	LogP float64 `json:"log_p"`
}

// Words returns the cluster's terms as people wrote them.
func (c *Cluster) Words() []string {
	words := make([]string, len(c.Terms))
	for i, t := range c.Terms {
		words[i] = t.Word
	}
	return words
}

// IDs returns the ids of the items' articles.
func IDs(items []*Item) []string {
	ids := make([]string, len(items))
	for i, it := range items {
		ids[i] = it.ID
	}
	return ids
}

// Headline returns the item's title without its publisher's suffix, or the
// opening of its body if it has no title.
func (it *Item) Headline() string { return terms.Headline(it.Article, it.Boilerplate) }

// Mentions returns the groups of names that the item's text mentions. The item
// must be of the latest Slice.
func (it *Item) Mentions(names *terms.Names) []int { return names.In(it.text) }
