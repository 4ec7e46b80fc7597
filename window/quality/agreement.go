package quality

import (
	"cmp"
	"math"
	"slices"
)

// An Agreement scores a clustering against the true classes.
type Agreement struct {
	// These count pairs of articles that are together.
	Precision Score `json:"precision"`
	Recall    Score `json:"recall"`
	MicroF1   Score `json:"micro_f1"`
	MacroF1   Score `json:"macro_f1"` // the mean over the classes that have a pair
	Error     Score `json:"error"`    // the share of all pairs that the two judge differently

	BCubedPrecision Score `json:"b_cubed_precision"`
	BCubedRecall    Score `json:"b_cubed_recall"`
	BCubedF1        Score `json:"b_cubed_f1"`

	NMI Score `json:"nmi"` // mutual information over the mean of the two entropies
}

// A cell is the articles of one class in one cluster.
type cell struct{ class, cluster int }

// Compare scores each article's cluster against its class. There must be an
// article, and classes and clusters are numbered from 0.
func Compare(classes, clusters []int) Agreement {
	n := float64(len(classes))
	classSizes, clusterSizes := sizes(classes), sizes(clusters)
	cells := make([]cell, len(classes))
	for i := range cells {
		cells[i] = cell{classes[i], clusters[i]}
	}
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Or(a.class-b.class, a.cluster-b.cluster) })

	// Pairs are ordered, and belong to the class of their first article.
	right, found := make([]float64, len(classSizes)), make([]float64, len(classSizes))
	var precision, recall, information float64
	for start, end := 0, 0; start < len(cells); start = end {
		c := cells[start]
		for end < len(cells) && cells[end] == c {
			end++
		}
		both, class, cluster := float64(end-start), classSizes[c.class], clusterSizes[c.cluster]
		right[c.class] += both * (both - 1)
		found[c.class] += both * (cluster - 1)
		precision += both * both / cluster / n
		recall += both * both / class / n
		information += both / n * math.Log(both*n/(class*cluster))
	}

	var allRight, allFound, allWanted, sumF1, paired float64
	for class, size := range classSizes {
		wanted := size * (size - 1)
		allRight += right[class]
		allFound += found[class]
		allWanted += wanted
		if wanted > 0 {
			sumF1 += 2 * right[class] / (found[class] + wanted)
			paired++
		}
	}
	return Agreement{
		Precision:       Score(allRight / allFound),
		Recall:          Score(allRight / allWanted),
		MicroF1:         Score(2 * allRight / (allFound + allWanted)),
		MacroF1:         Score(sumF1 / paired),
		Error:           Score((allFound + allWanted - 2*allRight) / (n * (n - 1))),
		BCubedPrecision: Score(precision),
		BCubedRecall:    Score(recall),
		BCubedF1:        Score(2 * precision * recall / (precision + recall)),
		NMI:             Score(2 * information / (entropy(classSizes, n) + entropy(clusterSizes, n))),
	}
}

func sizes(groups []int) []float64 {
	sizes := make([]float64, slices.Max(groups)+1)
	for _, g := range groups {
		sizes[g]++
	}
	return sizes
}

func entropy(sizes []float64, n float64) float64 {
	var sum float64
	for _, size := range sizes {
		if size > 0 {
			sum -= size / n * math.Log(size/n)
		}
	}
	return sum
}
