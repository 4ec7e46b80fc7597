package newstest

import (
	"slices"
	"time"

	"github.com/trackerd/trackerd/stream"
)

// Languages returns News in each of some languages, in (time, id) order. Each
// has reports of its own, on mostly the same stories.
func Languages(start time.Time, hours int, codes ...string) (articles []stream.Article) {
	for i, code := range codes {
		for _, a := range News(uint64(i+1), start, hours) {
			a.Lang = code
			a.Source = code + "." + a.Source
			articles = append(articles, a)
		}
	}
	slices.SortFunc(articles, func(a, b stream.Article) int { return stream.Compare(&a, &b) })
	return articles
}
