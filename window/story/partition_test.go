package story

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/terms"
)

func TestAnArticleJoinsItsStoryOrStaysAlone(t *testing.T) {
	for _, span := range []time.Duration{day, 0} {
		f := newFixture(span)
		fire, vote := f.words(6), f.words(6)
		fires, votes, other := f.report(2, fire), f.report(3, vote), f.report(1, f.words(6))
		fires = append(fires, f.report(2, fire)...)
		wantStories(t, fires, votes, other)
	}
}

func TestOneSharedNameIsNotAStory(t *testing.T) {
	f := newFixture(day)
	name := f.words(1)
	first, second := f.report(1, name, name), f.report(1, name, name)
	wantStories(t, first, second)
}

func TestALooseLikenessCountsOnlyWhileItIsRecent(t *testing.T) {
	for gap, want := range map[time.Duration]bool{time.Hour: true, day: false} {
		f := newFixture(day)
		fire := f.words(6)
		story := f.report(4, fire)
		f.now = f.now.Add(gap)
		late := f.report(1, fire[:3], f.words(6))[0]
		if got := late.CurrentStory() == story[0].CurrentStory(); got != want {
			t.Errorf("after %v, joined is %v", gap, got)
		}
	}
}

func TestALooseLikenessCountsLessWithinOnePublisher(t *testing.T) {
	for publisher, want := range map[string]bool{"courier": false, "herald": true} {
		f := newFixture(day)
		style := f.words(3)
		pair := []*Article{f.writeAs("courier", style, f.words(12)), f.writeAs(publisher, style, f.words(12))}
		f.Add(pair)
		if got := pair[0].CurrentStory() == pair[1].CurrentStory(); got != want {
			t.Errorf("with the %s, joined is %v", publisher, got)
		}
	}
}

func TestAMemberMovesToAStoryThatFitsItBetter(t *testing.T) {
	f := newFixture(day)
	fire, vote := f.words(6), f.words(6)
	fires, votes := f.report(4, fire), f.report(4, vote)
	f.force(append(fires, votes[3])...)
	fires = append(fires[:4], f.report(1, fire)...)
	wantStories(t, fires, votes)
}

func TestAMemberThatFitsNowhereIsLeftAlone(t *testing.T) {
	f := newFixture(day)
	fire := f.words(6)
	fires, stray := f.report(4, fire), f.report(1, f.words(6))
	f.force(slices.Concat(fires, stray)...)
	fires = append(fires, f.report(1, fire)...)
	wantStories(t, fires, stray)
}

func TestTwoHappeningsInOneStoryAreSplit(t *testing.T) {
	f := newFixture(day)
	town, fire, vote := f.words(2), f.words(6), f.words(6)
	fires, votes := f.report(5, town, fire), f.report(5, town, vote)
	f.force(slices.Concat(fires, votes)...)
	fires = append(fires, f.report(1, town, fire)...)
	wantStories(t, fires, votes)
}

func TestTwoStoriesOnOneHappeningMergeIntoTheLarger(t *testing.T) {
	f := newFixture(day)
	fire := f.words(6)
	fires := f.report(9, fire)
	f.force(fires[:3]...)
	larger := fires[3].Story
	fires = append(fires, f.report(1, fire)...)
	wantStories(t, fires)
	if fires[0].Story != larger {
		t.Errorf("the merged story has number %d, want %d", fires[0].Story, larger)
	}
}

func TestADevelopmentBecomesAStoryAtItsFourthReport(t *testing.T) {
	f := newFixture(day)
	names, arrest := f.words(6), f.words(7)
	parent := f.report(8, names)
	f.now = f.now.Add(8 * time.Hour)
	development := f.report(3, names, arrest)
	wantStories(t, slices.Concat(parent, development))

	development = append(development, f.report(1, names, arrest)...)
	wantStories(t, parent, development)
	if got := development[0].Parent; got != parent[0].Story {
		t.Errorf("its parent is %d, want %d", got, parent[0].Story)
	}
}

func TestMoreOfTheSameIsNoDevelopment(t *testing.T) {
	f := newFixture(day)
	names := f.words(8)
	story := f.report(8, names)
	f.now = f.now.Add(8 * time.Hour)
	wantStories(t, append(story, f.report(6, names)...))
}

func TestNewWordsAtTheSameTimeAreNoDevelopment(t *testing.T) {
	f := newFixture(day)
	names := f.words(6)
	story := f.report(8, names)
	f.now = f.now.Add(10 * time.Minute)
	wantStories(t, append(story, f.report(4, names, f.words(7))...))
}

func TestAStoryThatIsKeptUpStillEnds(t *testing.T) {
	f := newFixture(day)
	subject := f.words(6)
	var held []*Article
	stories := map[uint64]bool{}
	for range 6 * 12 {
		f.now = f.now.Add(2 * time.Hour)
		if len(held) == 12 {
			f.Remove(held[0])
			held = held[1:]
		}
		held = append(held, f.report(1, subject)...)
		stories[held[len(held)-1].Story] = true
	}
	if len(stories) < 2 {
		t.Error("six days of reports on one subject are a single story")
	}
}

func TestRemovedArticlesLeaveNothingBehind(t *testing.T) {
	f := newFixture(day)
	fire := f.words(6)
	fires := f.report(4, fire)
	term := fires[0].Text.Uses[0].Index
	f.Remove(fires[0])
	wantStories(t, fires[1:])
	for _, a := range fires[1:] {
		f.Remove(a)
	}
	if stories, moved := f.Changes(); len(stories)+len(moved) > 0 {
		t.Errorf("%d stories and %d articles are reported as changed", len(stories), len(moved))
	}
	if f.Frequencies.TextsWith(term) != 0 || len(f.index.postings[term]) != 0 || len(f.publisherCounts) != 200 {
		t.Error("their terms or publishers are still counted")
	}
	wantStories(t, f.report(1, fire))
}

func TestChangesAreOnlyWhatAnArrivalTouched(t *testing.T) {
	f := newFixture(day)
	fire := f.words(6)
	f.report(3, fire)
	f.report(3, f.words(6))
	f.Changes()
	arrival := f.report(1, fire)
	stories, moved := f.Changes()
	if !slices.Equal(stories, []*Story{arrival[0].CurrentStory()}) || !slices.Equal(moved, arrival) {
		t.Errorf("%d stories changed, and articles %v moved", len(stories), ranks(moved))
	}
}

// A run takes news through a partition with a short span, and stores the Places
// that Changes reports.
type run struct {
	*Partition
	reader *terms.Reader
	held   []*Article
	stored map[uint64]Place // by Key
}

const runSpan = 6 * time.Hour

func newRun() *run {
	return &run{Partition: New(runSpan, nil), reader: newReader(), stored: map[uint64]Place{}}
}

func (r *run) read(key uint64, a *stream.Article) *Article {
	return &Article{Text: r.reader.Read([]*stream.Article{a})[0], Key: key, Time: a.Published.Unix()}
}

func (r *run) take(key uint64, a *stream.Article) {
	for len(r.held) > 0 && r.held[0].Time < a.Published.Add(-runSpan).Unix() {
		r.Remove(r.held[0])
		r.held = r.held[1:]
	}
	r.held = append(r.held, r.read(key, a))
	r.Add(r.held[len(r.held)-1:])
	_, moved := r.Changes()
	for _, a := range moved {
		r.stored[a.Key] = a.Place
	}
}

// restart goes on from the stored Places alone, in a new vocabulary.
func (r *run) restart() {
	r.reader = newReader()
	for i, a := range slices.Backward(r.held) {
		r.held[i] = r.read(a.Key, a.Text.Article)
		r.held[i].Place = r.stored[a.Key]
	}
	r.Partition = New(runSpan, r.held)
}

// A summary is what must be the same of a story after a restart.
type summary struct {
	first uint64 // the Key of its first article
	totals
}

// stories returns the story of each held article.
func (r *run) stories() (stories []summary) {
	for _, a := range r.held {
		s := a.CurrentStory()
		stories = append(stories, summary{s.members[0].Key, s.totals})
	}
	return stories
}

func TestARestartFromStoredPlacesChangesNothing(t *testing.T) {
	steady, restarted := newRun(), newRun()
	news := newstest.News(1, start, 36)
	for i := range news {
		if i%17 == 0 {
			restarted.restart()
		}
		steady.take(uint64(i), &news[i])
		restarted.take(uint64(i), &news[i])
		if !slices.Equal(steady.stories(), restarted.stories()) {
			t.Fatalf("the stories differ after article %d", i)
		}
	}
}

func TestStoredPlacesAndSumsStayExact(t *testing.T) {
	r := newRun()
	news := newstest.News(2, start, 24)
	for i := range news {
		r.take(uint64(i), &news[i])
		for _, a := range r.held {
			if !reflect.DeepEqual(a.Place, r.stored[a.Key]) {
				t.Fatalf("after article %d, the Place of %d has changed unreported", i, a.Key)
			}
			s := a.CurrentStory()
			want := r.comparer.scratch.groupOf(s.members).totals
			want.latest = s.latest
			if s.totals != want {
				t.Fatalf("after article %d, a story has totals %+v, and its members %+v", i, s.totals, want)
			}
		}
	}
}
