package rubric

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/window/terms"
	"github.com/trackerd/trackerd/window/vector"
)

// A draft is a rubric that is being described.
type draft struct {
	*Rubric
	group
	parent   *draft
	centroid vector.Vector
}

// describe turns one language's groups into rubrics, a level at a time.
func describe(corpus *terms.Corpus, vectors *vector.Matrix, groups []group) []*Rubric {
	root := &draft{Rubric: &Rubric{}, group: group{upTo(vectors.Len()), groups}}
	root.centroid = vectors.Centroids([][]int32{root.rows}).Row(0)
	for parents := []*draft{root}; len(parents) > 0; {
		var level []*draft
		for _, parent := range parents {
			for _, g := range parent.children {
				d := &draft{Rubric: &Rubric{Lang: corpus.Texts[0].Lang}, group: g, parent: parent}
				parent.Children = append(parent.Children, d.Rubric)
				level = append(level, d)
			}
		}
		parallel.Over(len(level), 2, func(indexes iter.Seq[int]) {
			w := newDescriber(corpus, vectors)
			for i := range indexes {
				w.describe(level[i])
			}
		})
		for _, parent := range parents {
			makeNamesUnique(parent.Children)
		}
		setSeeAlso(level, vectors.Width)
		parents = level
	}
	return root.Children
}

// A describer describes rubrics. It is for one goroutine.
type describer struct {
	corpus  *terms.Corpus
	vectors *vector.Matrix
	wording *terms.Wording
	sum     *vector.Sum
	own     []float32 // the centroid of the rubric in hand, by term
	above   []float32 // that of parent
	parent  *draft
}

func newDescriber(corpus *terms.Corpus, vectors *vector.Matrix) *describer {
	n := vectors.Width
	return &describer{corpus, vectors, terms.NewWording(&corpus.Frequencies), vector.NewSum(n), make([]float32, n), make([]float32, n), &draft{}}
}

// describe gives a rubric its centroid, articles, keywords and name.
func (w *describer) describe(d *draft) {
	for _, row := range d.rows {
		w.sum.Add(w.vectors.Row(int(row)), 1/float32(len(d.rows)))
	}
	d.centroid = slices.Clone(w.sum.Take())
	rows := w.typicalFirst(d)
	for _, text := range vector.Pick(w.corpus.Texts, rows) {
		d.Articles = append(d.Articles, text.Article)
	}
	d.Headline = terms.Headline(d.Articles[0], w.corpus.Texts[rows[0]].Boilerplate)
	keywordTerms := w.keywordTerms(d)
	w.wording.SetCluster(vector.Pick(w.corpus.Terms, w.titleTermsFirst(keywordTerms, rows)), vector.Pick(w.corpus.Texts, rows))
	d.Name = w.wording.Keywords()
	for _, term := range keywordTerms {
		d.Keywords = append(d.Keywords, w.wording.Word(w.corpus.Terms[term]))
	}
}

// typicalFirst returns a rubric's rows, the closest to its centroid first.
func (w *describer) typicalFirst(d *draft) []int32 {
	d.centroid.Scatter(w.own)
	defer d.centroid.Erase(w.own)
	closeness := make(vector.Vector, len(d.rows))
	for i, row := range d.rows {
		closeness[i] = vector.Cell{Index: row, Value: w.vectors.Row(int(row)).Dot(w.own)}
	}
	return closeness.Top(len(closeness))
}

// keywordTerms returns the terms that weigh most in a rubric's centroid, less those
// that weigh as much in its parent's and so say nothing new.
func (w *describer) keywordTerms(d *draft) []int32 {
	if w.parent != d.parent {
		w.parent.centroid.Erase(w.above)
		w.parent = d.parent
		w.parent.centroid.Scatter(w.above)
	}
	weights := slices.Clone(d.centroid)
	for i, c := range weights {
		share := c.Value / (c.Value + w.above[c.Index])
		weights[i].Value *= share * share
	}
	return weights.Top(keywords)
}

// titleTermsFirst returns the terms with those first that the rows' titles hold.
func (w *describer) titleTermsFirst(terms, rows []int32) []int32 {
	var titled, others []int32
	for _, term := range terms {
		if slices.ContainsFunc(rows, func(row int32) bool { return w.inTitle(term, row) }) {
			titled = append(titled, term)
		} else {
			others = append(others, term)
		}
	}
	return append(titled, others...)
}

func (w *describer) inTitle(term, row int32) bool {
	return slices.ContainsFunc(w.corpus.Title(row), func(use vector.Cell) bool { return use.Index == term })
}

// makeNamesUnique lengthens the names that an earlier sibling already has.
func makeNamesUnique(siblings []*Rubric) {
	taken := map[string]bool{}
	for i, r := range siblings {
		for _, word := range slices.Concat(r.Keywords, []string{strconv.Itoa(i + 1)}) {
			if taken[strings.ToLower(r.Name)] && !strings.Contains(r.Name, word) {
				r.Name += ", " + word
			}
		}
		taken[strings.ToLower(r.Name)] = true
	}
}

// setSeeAlso links each rubric of a level to those whose centroids are closest.
// Only the heaviest terms count: whole centroids grow alike as rubrics grow.
func setSeeAlso(level []*draft, width int) {
	profiles := vector.NewMatrix(width, len(level)*profileTerms)
	for i, d := range level {
		profiles.Append(d.centroid.Heaviest(profileTerms))
		profiles.Row(i).Normalize()
	}
	vector.NewIndex(profiles, minDepth).Search(profiles, func(i int, cosines vector.Vector) {
		near := slices.DeleteFunc(cosines, func(c vector.Cell) bool { return int(c.Index) == i || c.Value < seeAlsoFrom })
		for _, other := range near.Top(seeAlsoLinks) {
			level[i].SeeAlso = append(level[i].SeeAlso, level[other].Rubric)
		}
	})
}
