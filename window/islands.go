package window

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/terms"
	"github.com/trackerd/trackerd/window/vector"
)

// rankedItems is how many of an island's articles compete for its headline.
const rankedItems = 200

// islands clusters the picked items by the paper's method.
func (in input) islands(picked []int32, s Settings) []Cluster {
	corpus := terms.NewCorpus(in.texts, picked)
	counts, support := corpus.Counts, 1
	if !s.Pretokenized {
		// With a support of 1, a word that one article repeats would make a link.
		counts, support = corpus.Marked(), 2
	}
	ts := int(min(s.Ts, float64(len(picked)+1))) // no island can outgrow the articles
	if s.Ts < 1 {
		ts = int(s.Ts * float64(len(picked)))
	}
	graph := island.NewGraph(counts, island.Options{Support: support, Key: corpus.Key})
	found := slices.DeleteFunc(graph.Islands(s.Variant, ts), func(isl island.Island) bool { return len(isl.Links) < in.links })

	return describeEach(corpus, len(found), func(i int, w *terms.Wording) Cluster {
		isl := found[i]
		ranked := mostLinked(isl)
		w.Study(ranked, isl.Documents)
		if !s.Pretokenized && isIdiom(graph, isl, w) {
			return Cluster{}
		}
		members := vector.Pick(picked, isl.Documents)
		c := outlined(corpus, ranked, isl.Links)
		c.word(w, ranked)
		latest := isl.Documents[max(len(members)-rankedItems, 0):]
		w.Rank(latest)
		c.Items, c.Ranked = vector.Pick(in.items, members), vector.Pick(in.items, vector.Pick(picked, latest))
		c.Headline = c.Ranked[0]
		c.Query = query(c, s.Variant)
		if s.Depth > 1 && len(members) < len(picked) {
			// Ts keeps its share of the articles, or no child could fill it.
			below := s
			below.Ts, below.Depth = min(float64(ts)/float64(len(picked)), 0.99), s.Depth-1
			c.Children = in.islands(members, below)
			sortClusters(c.Children)
		}
		return c
	})
}

// isIdiom reports whether an island is only a name or a turn of phrase, such as
// "vice president": few of its articles hold a link that is not inside one.
func isIdiom(graph *island.Graph, isl island.Island, w *terms.Wording) bool {
	var inPhrases, beyond int
	var support []int32
	for _, l := range isl.Links {
		support = graph.Support(support[:0], l)
		if w.InOnePhrase(l.A, l.B) {
			inPhrases += len(support)
		} else if beyond += len(support); 4*beyond > len(isl.Documents) {
			return false
		}
	}
	return 4*beyond < inPhrases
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
