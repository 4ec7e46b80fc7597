package story_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/quality"
)

// The floors are a little under the scores that the tests log. If a change
// raises a score, raise its floor.

func TestQualityOfAStream(t *testing.T) {
	n := inventNews(1)
	w := window.New(window.Defaults(), window.Memory{})
	var days scorer
	apart := map[string]bool{} // the developments that had a story of their own in time
	reports := map[string]int{}
	waiting := n.articles
	for end := start.Add(time.Hour); len(waiting) > 0; end = end.Add(time.Hour) {
		var arrived []*window.Item
		for ; len(waiting) > 0 && waiting[0].Published.Before(end); waiting = waiting[1:] {
			arrived = append(arrived, &window.Item{Article: &waiting[0]})
		}
		slice := w.Close(end, arrived)
		for _, c := range slice.Clusters {
			// In time means by the first close after its fifth report.
			if label := mainLabel(c.Items); n.developments[label] && reports[label] < 5 {
				apart[label] = true
			}
		}
		for _, it := range arrived {
			reports[it.Labels[0]]++
		}
		if end.Sub(start)%day == 0 {
			days.addWindow(slice)
		}
	}
	days.check(t, 0.905, 0.975)
	wantAtLeast(t, "the share of developments found in time", float64(len(apart))/float64(len(n.developments)), 0.70)
}

func TestQualityOfABatch(t *testing.T) {
	n := inventNews(1)
	clusterOf := map[string]int{}
	for i, c := range window.Batch(window.Defaults(), n.articles) {
		for _, it := range c.Items {
			clusterOf[it.ID] = i
		}
	}
	var batch scorer
	for _, a := range n.articles {
		if cluster, ok := clusterOf[a.ID]; ok {
			batch.add(a.Labels[0], fmt.Sprint(cluster))
		} else {
			batch.add(a.Labels[0], "alone "+a.ID)
		}
	}
	batch.check(t, 0.65, 0.985)
}

// mainLabel returns the label that three quarters of some items have, or "".
func mainLabel(items []*window.Item) string {
	counts := map[string]int{}
	for _, it := range items {
		counts[it.Labels[0]]++
		if 4*counts[it.Labels[0]] >= 3*len(items) {
			return it.Labels[0]
		}
	}
	return ""
}

// A scorer collects each article's label, and the story that it was put in.
type scorer struct{ labels, stories []string }

func (s *scorer) add(label, story string) {
	s.labels = append(s.labels, label)
	s.stories = append(s.stories, story)
}

// addWindow adds a window's articles, apart from those of any other window.
func (s *scorer) addWindow(slice window.Slice) {
	storyOf := map[uint64]uint64{} // by the Number that copies share
	for _, it := range slice.Items {
		if it.Place != nil {
			storyOf[it.Original()] = it.Place.Story
		}
	}
	for _, it := range slice.Items {
		s.add(fmt.Sprint(slice.End, it.Labels), fmt.Sprint(slice.End, storyOf[it.Original()]))
	}
}

func (s *scorer) check(t *testing.T, precision, recall float64) {
	t.Helper()
	got := quality.Compare(numbered(s.labels), numbered(s.stories))
	wantAtLeast(t, "B-cubed precision", float64(got.BCubedPrecision), precision)
	wantAtLeast(t, "B-cubed recall", float64(got.BCubedRecall), recall)
}

func numbered(names []string) []int {
	numbers := make([]int, len(names))
	known := map[string]int{}
	for i, name := range names {
		if _, ok := known[name]; !ok {
			known[name] = len(known)
		}
		numbers[i] = known[name]
	}
	return numbers
}

func wantAtLeast(t *testing.T, what string, got, floor float64) {
	t.Helper()
	t.Logf("%s is %.3f", what, got)
	if got < floor {
		t.Errorf("%s is under its floor of %.3f", what, floor)
	}
}
