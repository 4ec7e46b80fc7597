package newsroom

import (
	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/summary"
)

// summarized is how many stories of a list have a summary: the most prominent.
const summarized = 12

// A Sentence is a part of a story's summary, with the article that it is taken from.
type Sentence struct {
	Text    string  `json:"text"`
	Article Article `json:"article"`
}

// summarize returns up to three sentences that add to a story's headline.
func (o *overlay) summarize(s story) (sentences []Sentence) {
	var items []*window.Item
	for _, number := range summary.Sample(s.Articles) {
		if it := s.desk.Item(number); it != nil { // or retention has taken it
			items = append(items, it)
		}
	}
	for _, sentence := range summary.Of(o.headline(s), items) {
		sentences = append(sentences, Sentence{sentence.Text, o.cite(sentence.Item)})
	}
	return sentences
}
