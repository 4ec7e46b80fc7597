package story

import (
	"github.com/trackerd/trackerd/window/terms"
	"github.com/trackerd/trackerd/window/vector"
)

const (
	vectorTerms = 30
	// News puts the event first: a term's weight halves over so many terms.
	halfWeightAt = 64
	// Past this, a rarer term tells no more, and one odd word would decide a match.
	maxIDF = 4.5
	// In a small batch even the terms of one story would look common, so
	// frequencies are taken as if among this many more articles.
	unseenArticles = 100
)

// A space is a corpus's articles as vectors of their heaviest terms.
type space struct {
	counts *vector.Matrix // how often each uses those terms

	// vectors had length 1 before they lost the terms that no other vector has,
	// and that add nothing to a cosine. Their columns are renumbered.
	vectors  *vector.Matrix
	postings *vector.Matrix // vectors, transposed
	terms    []int32        // the corpus's term for each column
	squares  []float32      // each vector's dot product with itself
	titles   []int32        // how many of each vector's first cells are in its title

	// A group that coheres less than expected is judged as if it did not, so
	// that being loose never makes it easier to join.
	expected float32
}

func weigh(c *terms.Corpus) *space {
	n := len(c.Texts)
	idf := vector.IDF(c.Counts.Frequencies(), n+unseenArticles)
	cells := min(len(c.Counts.Cells), n*vectorTerms)
	s := &space{counts: vector.NewMatrix(len(idf), cells), squares: make([]float32, n), titles: make([]int32, n)}
	weights := make([]float32, 0, cells) // beside counts.Cells
	var all, heaviest vector.Vector
	for d := range c.Texts {
		row := c.Counts.Row(d)
		all = all[:0]
		for place, use := range row {
			weight := vector.Damp(use.Value) * min(idf[use.Index], maxIDF) / float32(halfWeightAt+place)
			all = append(all, vector.Cell{Index: int32(place), Value: weight})
		}
		heaviest = all.AppendHeaviest(heaviest[:0], vectorTerms)
		heaviest.Normalize()
		for _, cell := range heaviest {
			s.counts.Cells, weights = append(s.counts.Cells, row[cell.Index]), append(weights, cell.Value)
			if int(cell.Index) < len(c.Title(int32(d))) {
				s.titles[d]++
			}
		}
		s.counts.EndRow()
	}
	s.keepShared(weights)
	s.postings = s.vectors.Transpose()
	return s
}

// keepShared makes the vectors from the weights of the cells of counts.
func (s *space) keepShared(weights []float32) {
	columns := s.counts.Frequencies()
	for term, articles := range columns {
		if columns[term] = none; articles > 1 {
			columns[term], s.terms = int32(len(s.terms)), append(s.terms, int32(term))
		}
	}
	s.vectors = vector.NewMatrix(len(s.terms), len(weights))
	for d := range s.counts.Len() {
		row, title := s.counts.Row(d), s.titles[d]
		for i, use := range row {
			if column := columns[use.Index]; column != none {
				s.vectors.Cells = append(s.vectors.Cells, vector.Cell{Index: column, Value: weights[i]})
			} else if int32(i) < title {
				s.titles[d]--
			}
		}
		s.vectors.EndRow()
		s.squares[d], weights = s.vectors.Row(d).Square(), weights[len(row):]
		if title == 0 {
			s.titles[d] = int32(len(s.vectors.Row(d))) // it has no title to judge by
		}
	}
}

func (s *space) addAll(sum *vector.Sum, articles []int32) {
	for _, d := range articles {
		sum.Add(s.vectors.Row(int(d)), 1)
	}
}
