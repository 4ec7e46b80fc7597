package window

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/terms"
)

// islands clusters the picked items by the paper's method, depth levels deep.
func (s Settings) islands(items []*Item, texts []*terms.Text, picked []int32, depth int) []Cluster {
	corpus := terms.NewCorpus(texts, picked)
	support := 2 // or a word that one article repeats would make a link
	if s.Pretokenized {
		support = 1
	}
	ts := int(s.Ts)
	if s.Ts < 1 {
		ts = int(s.Ts * float64(len(picked)))
	}
	found := island.NewGraph(corpus.Counts, island.Options{Support: support, Key: corpus.Key}).Islands(s.Variant, ts)

	return describeEach(corpus, len(found), func(i int, w *terms.Wording) Cluster {
		isl := found[i]
		ranked := mostLinked(isl)
		w.Study(ranked, isl.Documents)
		if !s.Pretokenized && !slices.ContainsFunc(isl.Links, func(l island.Link) bool { return !w.InOnePhrase(l.A, l.B) }) {
			return Cluster{} // only a name or an idiom
		}
		members := pick(picked, isl.Documents)
		c := worded(corpus, w, ranked, isl.Links)
		c.Items, c.Headline = pick(items, members), items[picked[w.Typical(isl.Documents)]]
		c.Query = query(c, s.Variant)
		if depth > 1 && len(members) < len(picked) {
			// Ts keeps its share of the articles, or no child could fill it.
			below := s
			below.Ts = float64(ts) / float64(len(picked))
			c.Children = below.islands(items, texts, members, depth-1)
			sortClusters(c.Children)
		}
		return c
	})
}

// mostLinked returns an island's terms, by the total strength of their links.
func mostLinked(isl island.Island) []int32 {
	strength := make(map[int32]float64, len(isl.Terms))
	for _, l := range isl.Links {
		strength[l.A] += l.LogP
		strength[l.B] += l.LogP
	}
	return slices.SortedStableFunc(slices.Values(isl.Terms), func(a, b int32) int { return cmp.Compare(strength[a], strength[b]) })
}

// query returns the Boolean search that an island's articles satisfy.
func query(c Cluster, variant island.Variant) string {
	var clauses []string
	if variant == island.N {
		for _, t := range c.Terms {
			clauses = append(clauses, strconv.Quote(t.Key))
		}
	} else {
		for _, l := range c.Links {
			clauses = append(clauses, "("+strconv.Quote(l.A)+" AND "+strconv.Quote(l.B)+")")
		}
	}
	return strings.Join(clauses, " OR ")
}
