package newstest

import (
	"iter"

	"github.com/trackerd/trackerd/stream"
)

// Each yields a copy of each article, as a replay takes them.
func Each(articles []stream.Article) iter.Seq2[*stream.Article, error] {
	return func(yield func(*stream.Article, error) bool) {
		for _, a := range articles {
			if !yield(&a, nil) {
				return
			}
		}
	}
}
