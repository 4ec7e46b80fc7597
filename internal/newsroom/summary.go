package newsroom

import (
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/summary"
)

// A Sentence is a part of a story's summary, with the article that it is taken from.
type Sentence struct {
	Text    string  `json:"text"`
	Article Article `json:"article"`
}

// summarize returns up to three sentences that add to a story's headline, given
// its articles in time order.
func (o *overlay) summarize(d *store.Desk, headline string, articles []uint64) (sentences []Sentence) {
	var items []*window.Item
	for _, number := range summary.Sample(articles) {
		if it := d.Item(number); it != nil { // or retention has taken it
			items = append(items, it)
		}
	}
	for _, s := range summary.Of(headline, items) {
		sentences = append(sentences, Sentence{s.Text, o.cite(s.Item)})
	}
	return sentences
}
