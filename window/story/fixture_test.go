package story

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/terms"
)

const day = 24 * time.Hour

var start = time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)

// A fixture is a partition, and the means to write articles for it.
type fixture struct {
	*Partition
	reader  *terms.Reader
	now     time.Time
	written uint64 // made-up words
}

// newFixture returns a partition that holds 200 unrelated articles.
func newFixture(span time.Duration) *fixture {
	f := &fixture{Partition: New(span, nil), reader: newReader(), now: start}
	var others []*Article
	for range 200 {
		others = append(others, f.write(f.words(12)))
	}
	f.Add(others)
	f.Changes()
	return f
}

func newReader() *terms.Reader {
	return terms.NewReader(terms.Options{Words: 300, Pretokenized: true}, nil)
}

// words returns n words that have not been used before.
func (f *fixture) words(n int) []string {
	words := make([]string, n)
	for i := range words {
		f.written++
		words[i] = newstest.Word(f.written)
	}
	return words
}

// write returns an article of the given words, from a new publisher.
func (f *fixture) write(words ...[]string) *Article {
	return f.writeAs(f.words(1)[0], words...)
}

func (f *fixture) writeAs(publisher string, words ...[]string) *Article {
	a := &stream.Article{Source: publisher, Published: f.now, Body: strings.Join(slices.Concat(words...), " ")}
	return &Article{Text: f.reader.Read([]*stream.Article{a})[0], Time: f.now.Unix()}
}

// report adds n articles, one at a time. Each has the given words, and four of its own.
func (f *fixture) report(n int, words ...[]string) []*Article {
	articles := make([]*Article, n)
	for i := range articles {
		articles[i] = f.write(slices.Concat(words...), f.words(4))
		f.Add(articles[i : i+1])
	}
	return articles
}

// force makes one story of some articles, whatever their words.
func (f *fixture) force(articles ...*Article) {
	for _, a := range articles {
		f.leave(a.story, alone([]*Article{a}))
	}
	f.start(f.comparer.scratch.groupOf(slices.SortedFunc(slices.Values(articles), byRank)), 0)
}

func (f *fixture) keys(terms []int32) (keys []string) {
	for _, term := range terms {
		keys = append(keys, f.Frequencies.Key(term))
	}
	return keys
}

// wantStories fails unless each list is all the articles of one story.
func wantStories(t *testing.T, stories ...[]*Article) {
	t.Helper()
	for _, want := range stories {
		if got := ranks(want[0].CurrentStory().Articles()); !slices.Equal(got, slices.Sorted(slices.Values(ranks(want)))) {
			t.Errorf("the story of article %d has %v, want %v", want[0].Rank, got, ranks(want))
		}
	}
}

func ranks(articles []*Article) (list []uint64) {
	for _, a := range articles {
		list = append(list, a.Rank)
	}
	return list
}
