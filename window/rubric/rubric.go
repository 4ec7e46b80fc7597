// Package rubric builds a table of contents for a set of articles: a tree of
// named rubrics, at most three levels deep.
package rubric

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/terms"
)

// A Rubric is one heading of the tree.
type Rubric struct {
	ID       string // its place in the tree, as in "2.1"
	Lang     string
	Name     string            // differs from its siblings'
	Headline string            // of its most typical article
	Keywords []string          // as people wrote them, most telling first
	Articles []*stream.Article // its children's included, most typical first
	Children []*Rubric         // largest first
	SeeAlso  []*Rubric         // related rubrics of its level, closest first
}

// A group is a rubric before it is described: rows of one language's corpus.
type group struct {
	rows     []int32
	children []group
}

// Build returns the top rubrics, largest first. An article is in at most one
// rubric of each level, and in none if it resembles no other. The settings must
// pass Check.
func Build(articles []*stream.Article, s Settings) []*Rubric {
	articles = slices.SortedStableFunc(slices.Values(articles), stream.Compare)
	texts := terms.NewReader(terms.Options{Words: wordsRead, Pretokenized: s.Pretokenized}, nil).Read(articles)
	var top []*Rubric
	for _, language := range terms.Languages(texts) {
		corpus := terms.NewCorpus(texts, language)
		vectors := reduce(corpus.Counts, s.Reduction)
		var groups []group
		if len(s.Thresholds) > 0 {
			groups = layer(vectors, s.Thresholds, s.Layers)
		} else {
			groups = divide(vectors, s.Top)
		}
		top = append(top, describe(corpus, vectors, groups)...)
	}
	number(top, "")
	return top
}

// number puts the largest rubrics first, and gives each its ID.
func number(rubrics []*Rubric, prefix string) {
	slices.SortStableFunc(rubrics, func(a, b *Rubric) int { return cmp.Compare(len(b.Articles), len(a.Articles)) })
	for i, r := range rubrics {
		r.ID = prefix + strconv.Itoa(i+1)
		number(r.Children, r.ID+".")
	}
}
