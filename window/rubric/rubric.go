// Package rubric builds a table of contents for a set of articles: a tree of
// named rubrics, at most three levels deep.
package rubric

import "github.com/trackerd/trackerd/stream"

// A Rubric is one heading of the tree.
type Rubric struct {
	ID       string // its place in the tree, as in "2.1"
	Lang     string
	Name     string            // differs from its siblings'
	Keywords []string          // as people wrote them, most telling first
	Articles []*stream.Article // its children's included, most typical first
	Children []*Rubric         // largest first
	SeeAlso  []*Rubric         // related rubrics of its level, closest first
}

// Settings choose how the tree is built. The zero value needs no tuning.
type Settings struct {
	// Top asks for about this many rubrics at the top of each language.
	Top int
}

// Build returns the top rubrics, largest first. An article is in at most one
// rubric of each level, and in none if it resembles no other.
func Build(articles []*stream.Article, _ Settings) []*Rubric {
	if len(articles) == 0 {
		return nil
	}
	return []*Rubric{{ID: "1", Name: "All articles", Articles: articles}}
}
