package terms

import (
	"slices"
	"strings"

	"github.com/trackerd/trackerd/window/vector"
)

// A Corpus is texts of one language. It gives their terms columns in order of
// first use, so the same texts give the same corpus whatever was read before them.
type Corpus struct {
	Texts  []*Text
	Counts *vector.Matrix // a row for each text, with its terms in order of first use

	Frequencies Frequencies
	Terms       []int32 // by column of Counts: the term, as texts and wordings number it
}

// Languages groups texts by language, in order of its code. It gives each
// group as indexes into texts.
func Languages(texts []*Text) [][]int32 {
	var groups [][]int32
	for i, t := range texts {
		g, found := slices.BinarySearchFunc(groups, t.Lang, func(group []int32, code string) int {
			return strings.Compare(texts[group[0]].Lang, code)
		})
		if !found {
			groups = slices.Insert(groups, g, nil)
		}
		groups[g] = append(groups[g], int32(i))
	}
	return groups
}

// NewCorpus returns the corpus of the picked texts. There must be at least
// one, and they must be of one language and one Reader.
func NewCorpus(texts []*Text, picked []int32) *Corpus {
	c := &Corpus{Texts: vector.Pick(texts, picked)}
	cells := 0
	for _, t := range c.Texts {
		c.Frequencies.Add(t)
		cells += len(t.Uses)
	}
	columns := make([]int32, c.Frequencies.Width()) // by term, from 1
	c.Counts = vector.NewMatrix(0, cells)
	for _, t := range c.Texts {
		for _, use := range t.Uses {
			if columns[use.Index] == 0 {
				c.Terms = append(c.Terms, use.Index)
				columns[use.Index] = int32(len(c.Terms))
			}
			c.Counts.Cells = append(c.Counts.Cells, vector.Cell{Index: columns[use.Index] - 1, Value: use.Value})
		}
		c.Counts.EndRow()
	}
	c.Counts.Width = len(c.Terms)
	return c
}

// Title returns the start of a text's row in Counts: the terms of its title.
func (c *Corpus) Title(text int32) vector.Vector {
	return c.Counts.Row(int(text))[:c.Texts[text].TitleTerms]
}

// Key returns a column's stem, which is the same in every corpus.
func (c *Corpus) Key(column int32) string { return c.Frequencies.Key(c.Terms[column]) }

// AboveAverage returns Counts without the cells in which a text uses a term no more
// often than the whole corpus does. That is the paper's term filter. It takes over
// the memory of Counts, and leaves that nil.
func (c *Corpus) AboveAverage() *vector.Matrix {
	kept := vector.NewMatrix(c.Counts.Width, 0)
	kept.Cells = c.Counts.Cells[:0]
	for d := range c.Texts {
		var length float32
		for _, use := range c.Counts.Row(d) {
			length += use.Value
		}
		for _, use := range c.Counts.Row(d) {
			if use.Value*float32(c.Frequencies.total) > length*float32(c.Frequencies.uses[c.Terms[use.Index]]) {
				kept.Cells = append(kept.Cells, use)
			}
		}
		kept.EndRow()
	}
	c.Counts = nil
	return kept
}
