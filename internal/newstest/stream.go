package newstest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/stream"
)

// News invents about 20 articles an hour, in (time, id) order. A story breaks
// every hour and runs for up to three; some return, and some reports are copied.
// One publisher has a footer.
func News(seed uint64, start time.Time, hours int) []stream.Article {
	dice := rand.New(rand.NewPCG(seed, 0))
	// Story 0 is all the rest of the news.
	text := func(story, words int) string {
		list := make([]string, words)
		for i := range list {
			list[i] = Word(uint64(100 + dice.IntN(3000)))
			if story > 0 && dice.IntN(3) > 0 {
				list[i] = Word(uint64(4000 + 10*story + dice.IntN(10)))
			}
		}
		return strings.Join(list, " ")
	}
	var articles []stream.Article
	publish := func(story, hour, within int) {
		a := stream.Article{
			ID: fmt.Sprintf("%08x", dice.Uint32()), Lang: "en", Title: text(story, 6), Body: text(story, 14) + ".",
			Published: start.Add(time.Duration(hour*3600+dice.IntN(within*3600)) * time.Second), Source: fmt.Sprintf("outlet%d.example", dice.IntN(12)),
		}
		if n := len(articles); n > 0 && dice.IntN(15) == 0 {
			a.Title = articles[n-1].Title
			a.Body = articles[n-1].Body
		} else if a.Source == "outlet0.example" {
			a.Body += " Subscribe today for unlimited local coverage."
		}
		a.URL = "https://" + a.Source + "/" + a.ID
		articles = append(articles, a)
	}
	for hour := range hours {
		story := hour + 1
		if dice.IntN(5) == 0 {
			story = 1 + dice.IntN(story)
		}
		for range 3 + dice.IntN(10) {
			publish(story, hour, min(3, hours-hour))
		}
		for range 12 {
			publish(0, hour, 1)
		}
	}
	slices.SortFunc(articles, func(a, b stream.Article) int { return stream.Compare(&a, &b) })
	return articles
}
