package window

import "github.com/trackerd/trackerd/stream"

// An Item is an article in a desk.
type Item struct {
	*stream.Article
	Number uint64 // unique in the desk, from 1, in order of arrival
	Reading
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
	Cohesion float64 // the mean cosine of its pairs
}

// A Term is a stem, and the word that people wrote for it.
type Term struct {
	Key  string
	Word string
}

// A Link joins the keys of two terms that occur together too often for chance.
type Link struct {
	A    string  `json:"a"`
	B    string  `json:"b"`
	LogP float64 `json:"log_p"`
}
