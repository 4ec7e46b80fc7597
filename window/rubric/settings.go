package rubric

import (
	"errors"
	"fmt"
)

// MaxTop is the most rubrics that can be asked for at the top.
const MaxTop = 200

// Settings choose how the tree is built. The zero value needs no tuning.
type Settings struct {
	// Top asks for about this many rubrics at the top of each language.
	Top int

	// Thresholds are the falling cosines of the paper's layers. Without them,
	// each rubric is divided at a threshold taken from its own articles.
	Thresholds []float64
	Layers     Layers
	Reduction  Reduction

	// Pretokenized takes the whitespace-separated words as the terms.
	Pretokenized bool
}

// Layers says what each of the paper's layers after the first one joins.
type Layers string

// The kinds of layers. Centroid is the default.
const (
	Centroid Layers = "centroid" // the centroids of the layer before
	Plain    Layers = "plain"    // the articles again
)

// A Reduction is a way to drop terms before clustering.
type Reduction string

// The reductions. None is the default.
const (
	None      Reduction = "none"
	Forced    Reduction = "forced"    // the commonest terms, and each article's lightest
	Selective Reduction = "selective" // those, then the terms that close articles use alike
)

// Check reports settings that are out of range or contradict each other.
func (s Settings) Check() error {
	switch {
	case s.Top < 0 || s.Top > MaxTop:
		return fmt.Errorf("top is %d; ask for 1 to %d rubrics", s.Top, MaxTop)
	case s.Top > 0 && len(s.Thresholds) > 0:
		return errors.New("top and thresholds both decide the number of rubrics; give only one")
	case s.Layers == Plain && len(s.Thresholds) == 0:
		return errors.New("plain layers need thresholds, such as 0.4,0.2")
	case len(s.Thresholds) > levels:
		return fmt.Errorf("there are %d thresholds; give one for each level, at most %d", len(s.Thresholds), levels)
	}
	for i, t := range s.Thresholds {
		if falls := t > 0 && t <= 1 && (i == 0 || t < s.Thresholds[i-1]); !falls {
			return fmt.Errorf("thresholds are %v; give falling cosines between 1 and 0, such as 0.4,0.2", s.Thresholds)
		}
	}
	return nil
}
