package window

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
)

// A wire feeds a window an hour at a time, and knows which story each article is in.
type wire struct {
	writer  *newstest.Writer
	window  *Window
	now     time.Time
	oneOffs int // an hour
	count   uint64
	stories map[*Item][]*Item
}

func newWire(oneOffs int) *wire {
	return &wire{writer: newstest.NewWriter(1), window: New(Defaults(), Memory{}), now: start, oneOffs: oneOffs, stories: map[*Item][]*Item{}}
}

// hour closes a window with n new reports that have the given words, and returns those.
func (w *wire) hour(n int, words string) []*Item {
	var arrived []*Item
	for i := range n + w.oneOffs {
		var story []string
		if i < n {
			story = strings.Fields(words)
		}
		w.count++
		article := w.writer.Article(w.now.Add(time.Duration(i)*time.Second), story...)
		arrived = append(arrived, &Item{Number: w.count, Article: &article})
	}
	w.now = w.now.Add(time.Hour)
	s := w.window.Close(w.now, arrived)
	for _, it := range s.Unclustered {
		delete(w.stories, it)
	}
	for _, c := range s.Clusters {
		for _, it := range c.Items {
			w.stories[it] = slices.Clone(c.Items)
		}
	}
	return arrived[:n]
}

func (w *wire) wait(hours int) {
	for range hours {
		w.hour(0, "")
	}
}

func (w *wire) wantStory(t *testing.T, name string, want []*Item) {
	t.Helper()
	if got := w.stories[want[len(want)-1]]; !slices.Equal(got, want) {
		t.Errorf("%s is %v, want %v", name, IDs(got), IDs(want))
	}
}

func TestSixPublishersMakeAStoryOnAnEmptyDesk(t *testing.T) {
	w := newWire(0)
	w.wantStory(t, "the flood", w.hour(6, "tarnwick dam collapse flood orlen valley"))
}

func TestLaterReportsOfOneHappeningJoinIt(t *testing.T) {
	const words = "tarnwick dam collapse flood orlen valley"
	w := newWire(40)
	w.wait(12)
	first := w.hour(8, words)
	w.wait(8)
	w.wantStory(t, "the flood", slices.Concat(first, w.hour(4, words)))
}

func TestADevelopmentIsAStoryOfItsOwn(t *testing.T) {
	w := newWire(40)
	w.wait(12)
	sacking := w.hour(12, "brandt corvex chief founder startup sacked board")
	w.wait(10)
	hiring := w.hour(5, "brandt corvex chief founder startup hired halden laboratory")
	w.wantStory(t, "the sacking", sacking)
	w.wantStory(t, "the hiring", hiring)
}

func TestAPreviewIsNotPartOfTheHappening(t *testing.T) {
	w := newWire(40)
	w.wait(12)
	w.hour(1, "marrow bank rate meeting expected hold")
	w.wait(20)
	w.wantStory(t, "the cut", w.hour(10, "marrow bank rate meeting surprise cut"))
}
