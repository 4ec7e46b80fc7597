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
	terse bool
}

// cluster clusters each language apart, since its terms would otherwise link
// just by sharing it.
func (in input) cluster(s Settings) []Cluster {
	var clusters []Cluster
	for _, language := range terms.Languages(in.texts) {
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

// outlined returns a cluster of terms and links, yet without items or words.
func outlined(corpus *terms.Corpus, ranked []int32, links []island.Link) Cluster {
	c := Cluster{Lang: corpus.Texts[0].Lang, Terms: make([]Term, len(ranked)), Links: make([]Link, len(links))}
	for i, term := range ranked {
		c.Terms[i].Key = corpus.Key(term)
	}
	for i, l := range links {
		c.Links[i] = Link{corpus.Key(l.A), corpus.Key(l.B), l.LogP}
	}
	return c
}

// word gives a cluster its label and words, once w has studied its terms.
func (c *Cluster) word(w *terms.Wording, ranked []int32) {
	c.Label = w.Label()
	for i, term := range ranked {
		c.Terms[i].Word = w.Word(term)
	}
}
