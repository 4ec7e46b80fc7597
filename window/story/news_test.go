package story_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/stream"
)

const (
	day      = 24 * time.Hour
	newsDays = 6
)

var start = time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)

// News is invented articles, each labelled with the story that it was written
// for. It is hard in the ways that real news is:
//
//   - Stories share their names with others on the same subject, and their
//     plain words with others of the same kind, as any two fires do.
//   - A report has only some of its story's words, and each publisher has
//     favourite words of its own.
//   - Some stories have a development, told largely in the same words.
//   - Strays have a subject's name or a kind's words, and belong to no story.
//   - Some reports are copied by other publishers.
type news struct {
	articles     []stream.Article // in (time, id) order
	developments map[string]bool  // by label

	dice                    *rand.Rand
	common                  *rand.Zipf
	subjects, kinds, styles [][]string
	lastWord                uint64
	lastStory               int
}

// A happening is the words that a story's reports draw on.
type happening struct{ names, kind, details []string }

func inventNews(seed uint64) *news {
	dice := rand.New(rand.NewPCG(seed, 0))
	const commonWords = 4000
	n := &news{developments: map[string]bool{}, dice: dice, common: rand.NewZipf(dice, 1.1, 10, commonWords), lastWord: commonWords}
	for range 25 {
		n.subjects = append(n.subjects, n.newWords(5))
		n.kinds = append(n.kinds, n.newWords(8))
		n.styles = append(n.styles, n.newWords(8))
	}
	for range 30 * newsDays {
		n.story()
	}
	for range 200 * newsDays {
		stray := happening{n.anyOf(n.subjects)[:2], n.anyOf(n.kinds)[:5], n.newWords(8)}
		n.report(n.newLabel(), stray, n.anyTime())
	}
	slices.SortFunc(n.articles, func(a, b stream.Article) int { return stream.Compare(&a, &b) })
	return n
}

func (n *news) story() {
	h, began := happening{n.anyOf(n.subjects), n.anyOf(n.kinds), n.newWords(10)}, n.anyTime()
	size := 3 + int(7*n.dice.ExpFloat64())
	n.reports(n.newLabel(), h, began, size)
	if size >= 8 {
		label := n.newLabel()
		n.developments[label] = true
		h.details = append(n.newWords(9), h.details[:4]...)
		n.reports(label, h, began.Add(n.hours(7+6*n.dice.Float64())), 5+n.dice.IntN(8))
	}
}

// reports writes a story's articles, most of them in its first two hours.
func (n *news) reports(label string, h happening, began time.Time, count int) {
	for range count {
		n.report(label, h, began.Add(n.hours(1.5*n.dice.ExpFloat64())))
		if n.dice.IntN(10) == 0 {
			copied := n.articles[len(n.articles)-1]
			copied.ID += "-copy"
			copied.Source = "syndicate.example"
			copied.Published = copied.Published.Add(n.hours(n.dice.Float64()))
			n.articles = append(n.articles, copied)
		}
	}
}

func (n *news) report(label string, h happening, published time.Time) {
	publisher := n.dice.IntN(len(n.styles))
	focus := 0.35 + 0.45*n.dice.Float64()
	words := slices.Concat(n.some(h.names, 0.7), n.some(h.kind, focus), n.some(h.details, focus))
	n.shuffle(words)
	title := strings.Join(words[:min(len(words), 5)], " ")
	words = append(words, n.some(n.styles[publisher], 0.5)...)
	for length := 26 + n.dice.IntN(30); len(words) < length; {
		words = append(words, newstest.Word(n.common.Uint64()))
	}
	n.shuffle(words)
	n.articles = append(n.articles, stream.Article{
		ID: fmt.Sprintf("%08x", n.dice.Uint32()), Source: fmt.Sprintf("outlet%d.example", publisher), Published: published,
		Lang: "en", Title: title, Body: strings.Join(words, " "), Labels: []string{label},
	})
}

func (n *news) newLabel() string {
	n.lastStory++
	return fmt.Sprint(n.lastStory)
}

func (n *news) newWords(count int) []string {
	words := make([]string, count)
	for i := range words {
		n.lastWord++
		words[i] = newstest.Word(n.lastWord)
	}
	return words
}

// some returns each of the words with the given chance.
func (n *news) some(words []string, chance float64) []string {
	return slices.DeleteFunc(slices.Clone(words), func(string) bool { return n.dice.Float64() > chance })
}

func (n *news) shuffle(words []string) {
	n.dice.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
}

func (n *news) anyOf(lists [][]string) []string { return lists[n.dice.IntN(len(lists))] }
func (n *news) anyTime() time.Time              { return start.Add(n.hours(24 * newsDays * n.dice.Float64())) }
func (*news) hours(h float64) time.Duration     { return time.Duration(h*3600) * time.Second }
