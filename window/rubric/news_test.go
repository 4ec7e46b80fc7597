package rubric

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/trackerd/trackerd/stream"
)

// news returns articles in sections of the given sizes, each section on three
// subjects. An article's labels are its section and its subject, and its words
// come from those two and from a stock that all share.
func news(sizes ...int) []*stream.Article {
	random := rand.New(rand.NewPCG(1, 2))
	words := func(n int, prefix string, stock int) string {
		var text strings.Builder
		for range n {
			fmt.Fprintf(&text, "%s-%d ", prefix, random.IntN(1+random.IntN(stock)))
		}
		return text.String()
	}
	var articles []*stream.Article
	for s, size := range sizes {
		for i := range size {
			section, subject := fmt.Sprint("section", s), fmt.Sprint("subject", s, ".", i%3)
			articles = append(articles, &stream.Article{
				ID:     fmt.Sprintf("%06d", len(articles)),
				Title:  words(3, subject, 30),
				Body:   words(6, subject, 30) + words(14, section, 60) + words(20, "common", 5000),
				Labels: []string{section, subject},
			})
		}
	}
	return articles
}

// texts returns an article for each body, with the ids a, b, c and so on.
func texts(bodies ...string) []*stream.Article {
	articles := make([]*stream.Article, len(bodies))
	for i, body := range bodies {
		articles[i] = &stream.Article{ID: string(rune('a' + i)), Body: body}
	}
	return articles
}
