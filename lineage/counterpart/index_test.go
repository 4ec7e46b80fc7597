package counterpart

import (
	"slices"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/window"
)

// stories returns a day's articles in three languages, and their stories.
func stories() (items []*window.Item, clusters []window.Cluster) {
	start := time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)
	for i, a := range newstest.Languages(start, 24, "en", "pl", "ru") {
		items = append(items, &window.Item{Article: &a, Number: uint64(i + 1)})
	}
	return items, window.New(window.Defaults(), window.Memory{}).Close(start.Add(24*time.Hour), items).Clusters
}

func indexOf(items []*window.Item, clusters []window.Cluster, order []int) *Index {
	x := NewIndex(24 * time.Hour)
	for _, it := range items {
		x.Add(it)
	}
	for _, i := range order {
		x.Set(uint64(i), clusters[i].Items)
	}
	return x
}

func TestNoResultDependsOnTheOrderOfArrival(t *testing.T) {
	items, clusters := stories()
	var order []int
	for i := range clusters {
		order = append(order, i)
	}
	forward := indexOf(items, clusters, order)
	slices.Reverse(items)
	slices.Reverse(order)
	backward := indexOf(items, clusters, slices.Concat(order, order))
	links := 0
	for i := range uint64(len(clusters)) {
		nearest := forward.Nearest(i)
		if other := backward.Nearest(i); !slices.Equal(nearest, other) {
			t.Fatalf("story %d is near %v, and %v", i, nearest, other)
		}
		for _, j := range nearest {
			likeness := forward.Likeness(i, j)
			if other := backward.Likeness(j, i); likeness != other || likeness < 0 || likeness > 1 || clusters[i].Lang == clusters[j].Lang {
				t.Fatalf("stories %d and %d have the likenesses %v and %v", i, j, likeness, other)
			}
			if likeness >= LinkAt {
				links++
			}
		}
	}
	if links < len(clusters) {
		t.Errorf("%d stories have %d links", len(clusters), links)
	}
}

func TestAnIndexKeepsNothingOfWhatHasLeft(t *testing.T) {
	items, clusters := stories()
	x := indexOf(items, clusters, []int{0, 1})
	x.Drop(0)
	x.Drop(1)
	for _, it := range items {
		x.Remove(it)
	}
	if left := len(x.sounds) + len(x.articles) + len(x.stories) + len(x.languages["pl"].terms); left > 0 {
		t.Errorf("%d entries are left", left)
	}
}
