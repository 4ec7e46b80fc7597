package file

import (
	"cmp"
	"iter"
	"strings"

	"github.com/trackerd/trackerd/internal/spill"
	"github.com/trackerd/trackerd/stream"
)

// A Joiner is Join for inputs of any size. What memory should not hold waits
// in a temporary file.
type Joiner struct{ sorter *spill.Sorter[inputArticle] }

// An inputArticle is an article, and the name of its input.
type inputArticle struct {
	Article *stream.Article
	Input   string
}

// NewJoiner returns a joiner with no articles.
func NewJoiner() *Joiner {
	return &Joiner{spill.New(func(x, y *inputArticle) int {
		a, b := x.Article, y.Article
		if c := stream.CompareIDs(a, b); c != 0 {
			return c
		}
		return cmp.Or(compareAge(a, b), strings.Compare(x.Input, y.Input))
	})}
}

// Add takes an article of the named input.
func (j *Joiner) Add(input string, a *stream.Article) error {
	return j.sorter.Add(&inputArticle{a, input}, a.Size())
}

// Articles yields every article once, in no set order, and closes the joiner.
func (j *Joiner) Articles() iter.Seq2[*stream.Article, error] {
	return func(yield func(*stream.Article, error) bool) {
		defer j.Close()
		var owner stream.Article // a copy, since the caller may change what it is given
		var input string
		for t, err := range j.sorter.All() {
			if err != nil {
				yield(nil, err)
				return
			}
			if stream.CompareIDs(t.Article, &owner) == 0 {
				renameIfDifferent(t.Article, &owner, t.Input == input)
			} else {
				owner = *t.Article
				input = t.Input
			}
			if !yield(t.Article, nil) {
				return
			}
		}
	}
}

// Close frees the memory and the temporary file.
func (j *Joiner) Close() { j.sorter.Close() }
