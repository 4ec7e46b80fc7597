package terms

import (
	"slices"
	"strings"

	"github.com/trackerd/trackerd/window/vector"
)

// A Corpus is texts of one language. It numbers their terms in order of first
// use, so the same texts give the same corpus whatever was read before them.
type Corpus struct {
	Texts  []*Text
	Counts *vector.Matrix // a row for each text, with its terms in order of first use

	vocabulary *vocabulary
	terms      []int32 // the vocabulary's term for each of ours
	numbers    []int32 // the reverse, from 1
	uses       []int32 // how often each term is used
	total      int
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
	v := texts[picked[0]].vocabulary
	c := &Corpus{Texts: make([]*Text, len(picked)), vocabulary: v, numbers: make([]int32, len(v.stems.strings))}
	cells := 0
	for i, p := range picked {
		c.Texts[i] = texts[p]
		cells += len(texts[p].uses)
	}
	width := min(cells, len(c.numbers))
	c.Counts, c.terms, c.uses = vector.NewMatrix(0, cells), make([]int32, 0, width), make([]int32, 0, width)
	for _, t := range c.Texts {
		for _, use := range t.uses {
			if c.numbers[use.Index] == 0 {
				c.terms, c.uses = append(c.terms, use.Index), append(c.uses, 0)
				c.numbers[use.Index] = int32(len(c.terms))
			}
			term := c.numbers[use.Index] - 1
			c.Counts.Cells = append(c.Counts.Cells, vector.Cell{Index: term, Value: use.Value})
			c.uses[term] += int32(use.Value)
			c.total += int(use.Value)
		}
		c.Counts.EndRow()
	}
	c.Counts.Width = len(c.terms)
	return c
}

// Title returns the start of a text's row in Counts: the terms of its title.
func (c *Corpus) Title(text int32) vector.Vector {
	return c.Counts.Row(int(text))[:c.Texts[text].titleTerms]
}

// Key returns a term's stem, which is the same in every corpus.
func (c *Corpus) Key(term int32) string { return c.vocabulary.stems.strings[c.terms[term]] }

// Marked returns Counts without the cells in which a text uses a term no more
// often than the whole corpus does. That is the paper's term filter.
func (c *Corpus) Marked() *vector.Matrix {
	marked := vector.NewMatrix(c.Counts.Width, len(c.Counts.Cells))
	for d := range c.Texts {
		var length float32
		for _, use := range c.Counts.Row(d) {
			length += use.Value
		}
		for _, use := range c.Counts.Row(d) {
			if use.Value*float32(c.total) > length*float32(c.uses[use.Index]) {
				marked.Cells = append(marked.Cells, use)
			}
		}
		marked.EndRow()
	}
	return marked
}

// term returns the term that a token of one of the texts stands for, or noTerm.
func (c *Corpus) term(t token) int32 {
	if term := c.vocabulary.term(t); term != noTerm {
		return c.numbers[term] - 1
	}
	return noTerm
}
