// Package quality scores a clustering: against people's labels, by its shape,
// and by how well it survives the loss of half of the articles.
package quality

import (
	"math/rand/v2"
	"slices"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/terms"
	"github.com/trackerd/trackerd/window/vector"
)

// The quadratic measures see at most so many articles or clusters.
const maxArticles, maxClusters = 2500, 1000

// A Method clusters articles. For each level from the top, it returns each
// article id's cluster, numbered from 0. An id that is left out stands alone.
type Method func([]stream.Article) []map[string]int

// A Report holds all the measures that apply to one method on one set of articles.
type Report struct {
	Articles int     `json:"articles"`
	Labelled int     `json:"labelled"` // only these count against labels, each by its first
	Classes  int     `json:"classes"`
	Levels   []Level `json:"levels"`

	Cophenetic       Score `json:"cophenetic"`
	CopheneticSample int   `json:"cophenetic_sample,omitzero"` // the articles that it saw, if not all
}

// A Level is the measures of one level of clusters.
type Level struct {
	Clusters  int        `json:"clusters"`
	Clustered int        `json:"clustered"` // the articles in them, which are all that Shape sees
	Labels    *Agreement `json:"labels,omitzero"`

	Shape       Shape `json:"shape"`
	ShapeSample int   `json:"shape_sample,omitzero"` // the clusters that it saw, if not all

	Halves [2]Half `json:"halves"`
}

// A Half is how one half of the articles fared when it was clustered apart.
type Half struct {
	Stability Score      `json:"stability"` // pairwise F1 against the clusters of the whole
	Labels    *Agreement `json:"labels,omitzero"`
}

// Evaluate runs a method on the articles and on each half of them, and scores
// it. There must be two articles or more. Their order makes no difference.
func Evaluate(articles []stream.Article, method Method, pretokenized bool) Report {
	articles = slices.Clone(articles)
	slices.SortStableFunc(articles, func(a, b stream.Article) int { return stream.Compare(&a, &b) })
	vectors, found := weigh(articles, pretokenized), method(articles)
	if len(found) == 0 {
		found = []map[string]int{nil}
	}
	labelled, classes := classify(articles)
	r := Report{Articles: len(articles), Labelled: len(labelled), Levels: make([]Level, len(found))}
	if len(classes) > 0 {
		r.Classes = slices.Max(classes) + 1
	}

	levels := make([][]int, len(found))
	for l, homes := range found {
		levels[l], r.Levels[l] = assign(articles, homes), score(articles, vectors, homes)
	}
	rows := make([]int32, len(articles))
	for i := range rows {
		rows[i] = int32(i)
	}
	if len(rows) > maxArticles {
		rows, r.CopheneticSample = shuffled(rows)[:maxArticles], maxArticles
	}
	r.Cophenetic = Cophenetic(vectors, rows, levels)

	mixed := shuffled(articles)
	for h, half := range [2][]stream.Article{mixed[:len(mixed)/2], mixed[len(mixed)/2:]} {
		apart := append(method(half), make([]map[string]int, len(found))...) // it may have fewer levels
		for l, homes := range found {
			r.Levels[l].Halves[h] = Half{Compare(assign(half, homes), assign(half, apart[l])).MicroF1, againstLabels(half, apart[l])}
		}
	}
	return r
}

// score returns a level's measures, but for its halves.
func score(articles []stream.Article, vectors *vector.Matrix, homes map[string]int) Level {
	level := Level{Labels: againstLabels(articles, homes)}
	var clusters [][]int32
	for i, a := range articles {
		if c, ok := homes[a.ID]; ok {
			clusters = append(clusters, make([][]int32, max(0, c+1-len(clusters)))...)
			clusters[c] = append(clusters[c], int32(i))
			level.Clustered++
		}
	}
	clusters = slices.DeleteFunc(clusters, func(rows []int32) bool { return len(rows) == 0 })
	level.Clusters = len(clusters)
	if len(clusters) > maxClusters {
		clusters, level.ShapeSample = shuffled(clusters)[:maxClusters], maxClusters
	}
	level.Shape = Measure(vectors, clusters)
	return level
}

func againstLabels(articles []stream.Article, homes map[string]int) *Agreement {
	labelled, classes := classify(articles)
	if len(labelled) == 0 {
		return nil
	}
	return new(Compare(classes, assign(labelled, homes)))
}

// classify returns the articles that have a label, and the number of each one's first.
func classify(articles []stream.Article) (labelled []stream.Article, classes []int) {
	numbers := map[string]int{}
	for _, a := range articles {
		if len(a.Labels) == 0 {
			continue
		}
		if _, known := numbers[a.Labels[0]]; !known {
			numbers[a.Labels[0]] = len(numbers)
		}
		labelled = append(labelled, a)
		classes = append(classes, numbers[a.Labels[0]])
	}
	return labelled, classes
}

// assign returns each article's cluster. One that has none gets its own.
func assign(articles []stream.Article, homes map[string]int) []int {
	clusters := make([]int, len(articles))
	for i, a := range articles {
		clusters[i] = i
		if c, ok := homes[a.ID]; ok {
			clusters[i] = len(articles) + c
		}
	}
	return clusters
}

// weigh returns the articles' unit TF-IDF vectors. They are the same for every
// method, so that shapes can be compared. Languages share no terms.
func weigh(articles []stream.Article, pretokenized bool) *vector.Matrix {
	texts := terms.NewReader(terms.Options{Words: 1000, Pretokenized: pretokenized}, nil).Read(stream.Pointers(articles))
	rows, vectors := make([]vector.Vector, len(texts)), vector.NewMatrix(0, 0)
	for _, language := range terms.Languages(texts) {
		counts := terms.NewCorpus(texts, language).Counts
		weights := counts.Weigh(vector.IDF(counts.Frequencies(), counts.Len()))
		for i := range weights.Cells {
			weights.Cells[i].Index += int32(vectors.Width)
		}
		vectors.Width += weights.Width
		for i, article := range language {
			rows[article] = weights.Row(i)
		}
	}
	for _, row := range rows {
		vectors.Append(row)
	}
	return vectors
}

// shuffled returns a copy of the values in an order that is the same on every run.
func shuffled[T any](values []T) []T {
	values = slices.Clone(values)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}
