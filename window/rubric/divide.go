package rubric

import (
	"cmp"
	"math"
	"slices"

	"github.com/trackerd/trackerd/internal/parallel"
	"github.com/trackerd/trackerd/window/terms"
	"github.com/trackerd/trackerd/window/vector"
)

// divide builds the tree from the top down, with about top rubrics at the top
// unless that is 0.
func divide(vectors *vector.Matrix, top int) []group {
	// Scramble the rows, or the seeds would all start in the first hour's news.
	rows := upTo(vectors.Len())
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(terms.Mix(1, uint64(a)), terms.Mix(1, uint64(b))) })
	vectors = shared(vectors, rows)
	seeds := max(maxRubrics, min(2*maxRubrics, 2*squareRoot(len(rows))), 2*top)
	return grow(vectors, rows, split(vectors, seeds, target{top: true, want: top}), 1)
}

// grow makes a group of each part of the vectors, and divides it further.
// Rows gives each vector's row in the corpus.
func grow(vectors *vector.Matrix, rows []int32, parts [][]int32, level int) []group {
	groups := make([]group, len(parts))
	parallel.Each(len(parts), 1, func(i int) {
		g, n := &groups[i], len(parts[i])
		g.rows = vector.Pick(rows, parts[i])
		if level == levels || n < minDivisible || level > 1 && float64(n) > maxDivisible*float64(len(rows)) {
			return
		}
		own := shared(vectors, parts[i])
		if smaller := split(own, min(maxRubrics, 3*squareRoot(n)/2), target{}); len(smaller) > 1 {
			g.children = grow(own, g.rows, smaller, level+1)
		}
	})
	return groups
}

func squareRoot(n int) int { return int(math.Sqrt(float64(n))) }

// split finds one layer. It spreads the rows over many small seeds, merges
// those whose centroids are closer than chance, and files each row afresh. No
// single row can bridge two rubrics, and no two rows are ever compared.
func split(vectors *vector.Matrix, seeds int, to target) [][]int32 {
	p := newPartition(vectors, max(1, min(seeds, vectors.Len()/2)))
	p.refile(seedPasses, lengthGain)
	p = p.regroup(merge(p.similarities(), p.sizes, to))
	p.refile(filingPasses, cosine)
	return p.members()
}

// shared returns the picked rows with only the terms that two of them hold,
// numbered afresh. The other terms add nothing to any cosine among them.
func shared(vectors *vector.Matrix, rows []int32) *vector.Matrix {
	picked := vectors.Pick(rows)
	kept := vector.NewMatrix(0, 0)
	kept.Cells = picked.Cells[:0] // writing never overtakes reading
	numbers := picked.Frequencies()
	for t, frequency := range numbers {
		numbers[t] = nowhere
		if frequency > 1 {
			numbers[t] = int32(kept.Width)
			kept.Width++
		}
	}
	for i := range picked.Len() {
		for _, c := range picked.Row(i) {
			if numbers[c.Index] != nowhere {
				kept.Cells = append(kept.Cells, vector.Cell{Index: numbers[c.Index], Value: c.Value})
			}
		}
		kept.EndRow()
	}
	return kept
}
