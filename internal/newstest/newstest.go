// Package newstest generates news for tests and benchmarks.
package newstest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/trackerd/trackerd/stream"
)

// A Writer writes articles in made-up words, the same ones for the same seed.
type Writer struct {
	dice    *rand.Rand
	common  *rand.Zipf
	written int
}

// NewWriter returns a writer with the given seed.
func NewWriter(seed uint64) *Writer {
	dice := rand.New(rand.NewPCG(seed, 1))
	return &Writer{dice: dice, common: rand.NewZipf(dice, 1.1, 20, 50_000)}
}

// Word returns the nth made-up word, which no stemmer changes.
func Word(n uint64) string {
	var word []byte
	for ; n > 0 || len(word) < 4; n /= 48 {
		word = append(word, "bdfgklmnprtv"[n%12], "aiou"[n/12%4])
	}
	return string(append(word, 'x'))
}

// Article returns an article of about 40 words from one of 40 publishers. Each
// of the story's words is in its title or its body, and most are in both.
func (w *Writer) Article(published time.Time, story ...string) stream.Article {
	w.written++
	var title, body []string
	for _, word := range story {
		if w.dice.IntN(3) > 0 {
			title = append(title, word)
		}
		body = append(body, word)
	}
	return stream.Article{
		ID: fmt.Sprintf("a%07d", w.written), Published: published, Lang: "en", Source: fmt.Sprintf("outlet%d.example", w.written%40),
		Title: w.pad(title, 9), Body: w.pad(body, 30),
	}
}

func (w *Writer) pad(words []string, length int) string {
	for len(words) < length {
		words = append(words, Word(w.common.Uint64()))
	}
	w.dice.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	return strings.Join(words, " ")
}

// Day returns n articles over the day from start. Half are one-offs, and the
// others are on stories of many sizes, named by their Labels.
func (w *Writer) Day(start time.Time, n int) []stream.Article {
	articles := make([]stream.Article, n)
	stories := rand.NewZipf(w.dice, 1.1, float64(n)/100+1, uint64(n)/10)
	for i := range articles {
		var words []string
		if w.dice.IntN(2) == 0 {
			first := 1<<20 + 8*(stories.Uint64()+uint64(start.YearDay()*n))
			for j := range uint64(6) {
				words = append(words, Word(first+j))
			}
		}
		articles[i] = w.Article(start.Add(24*time.Hour/time.Duration(n)*time.Duration(i)), words...)
		articles[i].Labels = words[:min(len(words), 1)]
	}
	return articles
}
