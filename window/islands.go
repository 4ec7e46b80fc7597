package window

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/terms"
	"github.com/trackerd/trackerd/window/vector"
)

// findIslands returns the islands that have so many links, largest first. Each
// language is clustered apart.
func findIslands(items []*Item, s Settings, leastLinks int) (clusters []Cluster) {
	in := input{items, textsOf(items), leastLinks}
	for _, language := range terms.Languages(in.texts) {
		clusters = append(clusters, in.islands(language, s)...)
	}
	sortClusters(clusters)
	return clusters
}

// An input is the items to find islands in, which are named by their places in it.
type input struct {
	items []*Item
	texts []*terms.Text // beside items
	links int           // the fewest that an island may have
}

// islands clusters the picked items by the paper's method.
func (in input) islands(picked []int32, s Settings) []Cluster {
	corpus := terms.NewCorpus(in.texts, picked)
	counts, support := corpus.Counts, 1
	if !s.Pretokenized {
		// With a support of 1, a word that one article repeats would make a link.
		counts, support = corpus.AboveAverage(), 2
	}
	ts := int(min(s.Ts, float64(len(picked)+1))) // no island can outgrow the articles
	if s.Ts < 1 {
		ts = int(s.Ts * float64(len(picked)))
	}
	graph := island.NewGraph(counts, island.Options{Support: support, Key: corpus.Key})
	found := slices.DeleteFunc(graph.Islands(s.Variant, ts), func(isl island.Island) bool { return len(isl.Links) < in.links })

	clusters := make([]Cluster, len(found))
	parallel.Over(len(found), 16, func(indexes iter.Seq[int]) {
		w := terms.NewWording(&corpus.Frequencies)
		for i := range indexes {
			isl, c := found[i], Cluster{Lang: corpus.Texts[0].Lang}
			c.setWording(w, vector.Pick(corpus.Terms, mostLinked(isl)), vector.Pick(corpus.Texts, isl.Documents), &corpus.Frequencies)
			if !s.Pretokenized && isIdiom(corpus, graph, isl, w) {
				continue
			}
			members := vector.Pick(picked, isl.Documents)
			c.setLinks(isl.Links, corpus.Key)
			c.Items, c.Query = vector.Pick(in.items, members), query(c, s.Variant)
			c.Headlines = byHeadline(c.Items[max(len(members)-islandHeadlines, 0):], w)
			if s.Depth > 1 && len(members) < len(picked) {
				// Ts keeps its share of the articles, or no child could fill it.
				below := s
				below.Ts, below.Depth = min(float64(ts)/float64(len(picked)), 0.99), s.Depth-1
				c.Children = in.islands(members, below)
				sortClusters(c.Children)
			}
			clusters[i] = c
		}
	})
	return slices.DeleteFunc(clusters, func(c Cluster) bool { return len(c.Items) == 0 })
}

// byHeadline orders items by how well their titles fit the island that w describes.
// A later one scores a little higher.
func byHeadline(items []*Item, w *terms.Wording) []*Item {
	scores := make(vector.Vector, len(items))
	for i, it := range items {
		scores[i] = vector.Cell{Index: int32(i), Value: w.HeadlineScore(it.text) * (2 + float32(i)/float32(len(items)))}
	}
	return vector.Pick(items, scores.Top(len(scores)))
}

// isIdiom reports whether an island is only a name or a turn of phrase, such as
// "vice president": few of its articles hold a link that is not inside one.
func isIdiom(corpus *terms.Corpus, graph *island.Graph, isl island.Island, w *terms.Wording) bool {
	var inPhrases, beyond int
	var support []int32
	for _, l := range isl.Links {
		support = graph.Support(support[:0], l)
		if w.InOnePhrase(corpus.Terms[l.A], corpus.Terms[l.B]) {
			inPhrases += len(support)
			continue
		}
		beyond += len(support)
		if idiomRatio*beyond > len(isl.Documents) {
			return false
		}
	}
	return idiomRatio*beyond < inPhrases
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
