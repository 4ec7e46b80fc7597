package story

import (
	"slices"
	"testing"
	"time"
)

func TestAStoryIsDescribedByWhatItsArticlesShare(t *testing.T) {
	f := newFixture(day)
	fire := f.words(4)
	s := f.report(5, fire)[0].CurrentStory()
	d := f.NewDescriber()
	shared := d.Terms(s, 10)
	if got := f.keys(shared); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(fire))) {
		t.Errorf("its terms are %q, want %q", got, fire)
	}
	if links := d.Links(s, shared); len(links) != 6 {
		t.Errorf("it has %d links, want one for each of the 6 pairs", len(links))
	}
}

func TestAPairNeedsMoreThanALooseLikeness(t *testing.T) {
	for shared, want := range map[int]bool{3: false, 9: true} {
		f := newFixture(day)
		words := f.words(shared)
		pair := []*Article{f.write(words, f.words(12)), f.write(words, f.words(12))}
		f.Add(pair)
		wantStories(t, pair)
		if got := f.IsSupported(pair[0].CurrentStory()); got != want {
			t.Errorf("with %d shared words, IsSupported is %v", shared, got)
		}
	}
}

func TestAnArticleOnTwoStoriesHasASecond(t *testing.T) {
	f := newFixture(0)
	fire, vote := f.words(8), f.words(8)
	fires, votes, both := f.report(4, fire), f.report(4, vote), f.report(1, fire, vote[:7])
	wantStories(t, slices.Concat(fires, both), votes)
	d := f.NewDescriber()
	if d.SecondStory(both[0]) != votes[0].CurrentStory() {
		t.Error("the article on both has no second story")
	}
	if d.SecondStory(fires[0]) != nil {
		t.Error("an article on one has a second story")
	}
}

func TestNovelty(t *testing.T) {
	noveltyOf := func(shared int, gap time.Duration) float64 {
		f := newFixture(day)
		words := f.words(20)
		f.Add([]*Article{f.write(words)})
		f.now = f.now.Add(gap)
		a := f.write(words[:shared], f.words(20-shared))
		f.Add([]*Article{a})
		return f.Novelty(a)
	}
	for _, c := range []struct {
		what        string
		shared      int
		gap         time.Duration
		least, most float64
	}{
		{"a first report", 0, time.Hour, 1, 1},
		{"a second report", 10, time.Hour, 0.3, 0.6},
		{"the same subject a day later", 10, day, 0.8, 0.95},
		{"the same words a day later", 20, day, 0, 0.05},
	} {
		if got := noveltyOf(c.shared, c.gap); got < c.least || got > c.most {
			t.Errorf("%s has a novelty of %.2f, want %v to %v", c.what, got, c.least, c.most)
		}
	}
}
