package window

import (
	"cmp"
	"iter"
	"slices"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/terms"
)

// reading returns how much of each article the method needs.
func (s Settings) reading() terms.Options {
	// A story is told in its opening. An island's cost is quadratic in the
	// length of an article, so that too needs a limit.
	words := 300
	if s.Method == Islands {
		words = 5000
	}
	return terms.Options{Words: words, Pretokenized: s.Pretokenized}
}

// An input is what a method clusters. Methods name items by their places in it.
type input struct {
	items []*Item
	texts []*terms.Text // beside items
	links int           // the fewest that a cluster may have
}

// cluster clusters each language apart, since its terms would otherwise link
// just by sharing it. It leaves out the clusters with fewer than so many links.
func (s Settings) cluster(items []*Item, texts []*terms.Text, links int) []Cluster {
	in := input{items, texts, links}
	var clusters []Cluster
	for _, language := range terms.Languages(texts) {
		if s.Method == Islands {
			clusters = append(clusters, in.islands(language, s)...)
		} else {
			clusters = append(clusters, in.stories(language)...)
		}
	}
	sortClusters(clusters)
	return clusters
}

func sortClusters(clusters []Cluster) {
	slices.SortStableFunc(clusters, func(a, b Cluster) int { return cmp.Compare(len(b.Items), len(a.Items)) })
}

// describeEach returns the n clusters that describe gives, less the empty ones.
func describeEach(corpus *terms.Corpus, n int, describe func(i int, w *terms.Wording) Cluster) []Cluster {
	clusters := make([]Cluster, n)
	parallel.Over(n, 16, func(indexes iter.Seq[int]) {
		wording := corpus.NewWording()
		for i := range indexes {
			clusters[i] = describe(i, wording)
		}
	})
	return slices.DeleteFunc(clusters, func(c Cluster) bool { return len(c.Items) == 0 })
}

// worded returns a cluster of the terms that w has studied, yet without items.
func worded(corpus *terms.Corpus, w *terms.Wording, studied []int32, links []island.Link) Cluster {
	c := Cluster{Lang: corpus.Texts[0].Lang, Label: w.Label(), Terms: make([]Term, len(studied)), Links: make([]Link, len(links))}
	for i, term := range studied {
		c.Terms[i] = Term{corpus.Key(term), w.Word(term)}
	}
	for i, l := range links {
		c.Links[i] = Link{corpus.Key(l.A), corpus.Key(l.B), l.LogP}
	}
	return c
}
