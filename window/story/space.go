package story

import (
	"iter"
	"slices"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/window/terms"
	"github.com/trackerd/trackerd/window/vector"
)

const (
	vectorTerms = 30
	// News puts the event first: a term's weight halves over so many terms.
	halfWeightAt = 64
	// Past this, a rarer term tells no more, and one odd word would decide a match.
	maxIDF = 4.5
	// A common term that is mostly in titles is the day's big story, which would
	// fall apart if its terms told less than this.
	bigStoryIDF = 2.7
	// In a small batch even the terms of one story would look common, so
	// frequencies are taken as if among this many more articles.
	unseenArticles = 100
)

// A space is a corpus's articles as vectors of their heaviest terms.
type space struct {
	// vectors had length 1 before they lost the terms that no other vector has,
	// and that add nothing to a cosine. Their columns are renumbered.
	vectors  *vector.Matrix
	postings *vector.Matrix // vectors, transposed
	counts   *vector.Matrix // beside vectors: how often the article uses the term
	terms    []int32        // the corpus's term for each column
	articles []article

	// A group that coheres less than expected is judged as if it did not, so
	// that being loose never makes it easier to join.
	expected float32
}

type article struct {
	square float32 // its vector's dot product with itself
	terms  int16   // how many it had before it lost any
	title  int16   // how many of its first cells are in its title; all, if it has none
}

func weigh(c *terms.Corpus) *space {
	n := len(c.Texts)
	s := &space{articles: make([]article, n)}
	chosen := s.choose(c)
	columns := make([]int32, c.Counts.Width)
	for d, a := range s.articles {
		row := c.Counts.Row(d)
		for _, cell := range chosen[d*vectorTerms:][:a.terms] {
			columns[row[cell.Index].Index]++
		}
	}
	cells := 0
	for term, articles := range columns {
		if columns[term] = none; articles > 1 {
			columns[term], s.terms, cells = int32(len(s.terms)), append(s.terms, int32(term)), cells+int(articles)
		}
	}

	s.vectors, s.counts = vector.NewMatrix(len(s.terms), cells), vector.NewMatrix(len(s.terms), cells)
	for d := range s.articles {
		a, row, title := &s.articles[d], c.Counts.Row(d), int32(len(c.Title(int32(d))))
		for _, cell := range chosen[d*vectorTerms:][:a.terms] {
			use := row[cell.Index]
			if use.Index = columns[use.Index]; use.Index == none {
				continue
			}
			s.counts.Cells = append(s.counts.Cells, use)
			s.vectors.Cells = append(s.vectors.Cells, vector.Cell{Index: use.Index, Value: cell.Value})
			if a.square += cell.Value * cell.Value; cell.Index < title || title == 0 {
				a.title++
			}
		}
		s.counts.EndRow()
		s.vectors.EndRow()
	}
	s.postings = s.vectors.Transpose()
	return s
}

// choose returns each article's unit vector, in vectorTerms cells of which it
// may not fill all. Their indexes are places in the article's row of counts.
func (s *space) choose(c *terms.Corpus) vector.Vector {
	idf := rarities(c)
	chosen := make(vector.Vector, len(s.articles)*vectorTerms)
	parallel.Over(len(s.articles), 256, func(indexes iter.Seq[int]) {
		var all, heaviest vector.Vector
		for d := range indexes {
			row := c.Counts.Row(d)
			all = slices.Grow(all[:0], len(row))[:len(row)]
			for place, use := range row {
				weight := vector.Damp(use.Value) * idf[use.Index] / float32(halfWeightAt+place)
				all[place] = vector.Cell{Index: int32(place), Value: weight}
			}
			heaviest = all.AppendHeaviest(heaviest[:0], vectorTerms)
			heaviest.Normalize()
			s.articles[d].terms = int16(copy(chosen[d*vectorTerms:], heaviest))
		}
	})
	return chosen
}

// rarities returns each term's inverse document frequency, within its limits.
func rarities(c *terms.Corpus) []float32 {
	articles, titles := c.Counts.Frequencies(), make([]int32, c.Counts.Width)
	for d := range c.Texts {
		for _, use := range c.Title(int32(d)) {
			titles[use.Index]++
		}
	}
	idf := vector.IDF(articles, len(c.Texts)+unseenArticles)
	for term, rarity := range idf {
		if 2*titles[term] >= articles[term] {
			rarity = max(rarity, bigStoryIDF)
		}
		idf[term] = min(rarity, maxIDF)
	}
	return idf
}

// addAll adds the articles' vectors to a dense one.
func (s *space) addAll(dense []float32, articles []int32) {
	for _, d := range articles {
		s.vectors.Row(int(d)).AddTo(dense, 1)
	}
}

// erase undoes addAll.
func (s *space) erase(dense []float32, articles []int32) {
	for _, d := range articles {
		s.vectors.Row(int(d)).Erase(dense)
	}
}
