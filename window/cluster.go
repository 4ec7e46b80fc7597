package window

import (
	"cmp"
	"slices"

	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/terms"
)

// A Cluster is a story or an island.
type Cluster struct {
	Lang      string
	Label     string
	Subjects  []string // its leading names and nouns, one to a phrase
	Terms     []Term   // most telling first
	Links     []Link   // strongest first
	Profile   []Weight // of a story in a stream: its subject, heaviest first
	Items     []*Item  // in (time, id) order
	Headlines []*Item  // those that may be its headline, the best first
	Cohesion  float64  // of a story: the mean cosine of its pairs

	Also     []*Item   // of a story in a batch: the articles that belong here second
	Query    string    // of an island: its members, as a Boolean search over keys
	Children []Cluster // of an island: the islands among its own articles
}

// A Weight says how much a cluster is about a term, from 0 to 1.
type Weight struct {
	Key    string
	Weight float64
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

// Words returns terms as people wrote them.
func Words(terms []Term) []string {
	words := make([]string, len(terms))
	for i, t := range terms {
		words[i] = t.Word
	}
	return words
}

// setLinks sets the cluster's links, given the key of each of their terms.
func (c *Cluster) setLinks(links []island.Link, key func(int32) string) {
	c.Links = make([]Link, len(links))
	for i, l := range links {
		c.Links[i] = Link{key(l.A), key(l.B), l.LogP}
	}
}

// setWording sets the cluster's terms and label, as its texts write them. After it,
// w describes this cluster.
func (c *Cluster) setWording(w *terms.Wording, leading []int32, texts []*terms.Text, all *terms.Frequencies) {
	w.SetCluster(leading, texts)
	c.Label, c.Subjects = w.Label()
	c.Terms = make([]Term, len(leading))
	for i, term := range leading {
		c.Terms[i] = Term{all.Key(term), w.Word(term)}
	}
}

func sortClusters(clusters []Cluster) {
	slices.SortStableFunc(clusters, func(a, b Cluster) int { return cmp.Compare(len(b.Items), len(a.Items)) })
}
