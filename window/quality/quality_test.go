package quality

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/vector"
)

func near(t *testing.T, name string, got Score, want float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= 1e-5*want) {
		t.Errorf("%s is %v, want %v", name, float64(got), want)
	}
}

func TestCompare(t *testing.T) {
	// Of 28 pairs, 9 share a class, 6 share a cluster, and 4 share both.
	a := Compare([]int{0, 0, 0, 0, 1, 1, 1, 2}, []int{0, 0, 0, 1, 1, 1, 2, 3})
	near(t, "precision", a.Precision, 4.0/6)
	near(t, "recall", a.Recall, 4.0/9)
	near(t, "micro F1", a.MicroF1, 8.0/15)
	near(t, "macro F1", a.MacroF1, (0.6+0.4)/2)
	near(t, "error", a.Error, 7.0/28)
	near(t, "B-cubed precision", a.BCubedPrecision, 5.0/6)
	near(t, "B-cubed recall", a.BCubedRecall, 31.0/48)
	near(t, "B-cubed F1", a.BCubedF1, 155.0/213)
	near(t, "NMI", a.NMI, 0.65981066) // sklearn.metrics.normalized_mutual_info_score
}

func TestUndefinedScoresSaySo(t *testing.T) {
	for _, score := range []Score{Compare([]int{0, 0}, []int{0, 1}).Precision, Measure(points(), [][]int32{{0, 1}}).Dunn} {
		if text, _ := score.MarshalJSON(); string(text) != "null" || score.String() != "-" {
			t.Errorf("got %s and %s", text, score)
		}
	}
}

func points() *vector.Matrix {
	m := vector.NewMatrix(3, 0)
	for _, row := range [][3]float32{{1, 2, 0}, {2, 3, 0}, {3, 1, 1}, {0, 5, 4}, {0, 7, 5}, {9, 0, 1}, {8, 0, 3}, {7, 1, 2}} {
		for i, v := range row {
			if v != 0 {
				m.Cells = append(m.Cells, vector.Cell{Index: int32(i), Value: v})
			}
		}
		m.EndRow()
	}
	return m
}

func TestMeasure(t *testing.T) {
	s := Measure(points(), [][]int32{{0, 1, 2}, {3, 4}, {5, 6, 7}})
	near(t, "Davies-Bouldin", s.DaviesBouldin, 0.38264271)       // sklearn.metrics.davies_bouldin_score
	near(t, "Calinski-Harabasz", s.CalinskiHarabasz, 32.0158451) // sklearn.metrics.calinski_harabasz_score
	near(t, "Dunn", s.Dunn, 2.47203684)                          // from scipy.spatial.distance.pdist
	near(t, "I-index", s.IIndex, 142.330833)                     // likewise
}

func TestCophenetic(t *testing.T) {
	got := Cophenetic(unit(points()), []int32{0, 1, 2, 3, 4, 5, 6, 7}, [][]int{{0, 0, 0, 0, 0, 1, 1, 1}, {0, 0, 0, 1, 1, 2, 2, 2}})
	near(t, "the correlation", got, 0.59933208) // scipy.stats.pearsonr
}

func unit(m *vector.Matrix) *vector.Matrix {
	for i := range m.Len() {
		m.Row(i).Normalize()
	}
	return m
}

// pairs returns n articles, each two with the same first word and label.
func pairs(n int) []stream.Article {
	articles := make([]stream.Article, n)
	for i := range articles {
		word := fmt.Sprint("w", i/2)
		articles[i] = stream.Article{ID: fmt.Sprint(i), Body: fmt.Sprint(word, " own", i), Labels: []string{word}}
	}
	return articles
}

func byFirstWord(articles []stream.Article) []map[string]int {
	numbers, homes := map[string]int{}, map[string]int{}
	for i, a := range articles {
		word, _, _ := strings.Cut(a.Body, " ")
		if _, known := numbers[word]; !known {
			numbers[word] = i
		}
		homes[a.ID] = numbers[word]
	}
	return []map[string]int{homes}
}

func TestEvaluateScoresOnlyLabelledArticles(t *testing.T) {
	articles := pairs(40)
	articles[0].Labels = nil
	r := Evaluate(articles, byFirstWord, true)
	if level := r.Levels[0]; r.Labelled != 39 || r.Classes != 20 || level.Clusters != 20 || level.ShapeSample+r.CopheneticSample != 0 {
		t.Errorf("%+v", r)
	}
	near(t, "F1", r.Levels[0].Labels.MicroF1, 1)
	near(t, "stability", r.Levels[0].Halves[1].Stability, 1)
	near(t, "the correlation", r.Cophenetic, 1)
}

func TestAMethodThatNeedsEveryArticleIsUnstable(t *testing.T) {
	r := Evaluate(pairs(40), func(articles []stream.Article) []map[string]int {
		if len(articles) < 40 {
			return nil
		}
		return byFirstWord(articles)
	}, true)
	near(t, "F1", r.Levels[0].Labels.MicroF1, 1)
	near(t, "stability", r.Levels[0].Halves[0].Stability, 0)
	near(t, "a half's F1", r.Levels[0].Halves[0].Labels.MicroF1, 0)
}

func TestQuadraticMeasuresAreSampled(t *testing.T) {
	r := Evaluate(pairs(maxArticles+2), byFirstWord, true)
	if r.CopheneticSample != maxArticles || r.Levels[0].ShapeSample != maxClusters || r.Levels[0].Clusters != maxArticles/2+1 {
		t.Errorf("%+v", r)
	}
	near(t, "the correlation", r.Cophenetic, 1)
}
