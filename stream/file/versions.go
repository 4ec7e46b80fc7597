package file

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/stream"
)

type articleKey struct{ desk, id string }

// Join puts inputs together, and gives ids of their own to different articles
// that share one, as when two files both number their rows from 1.
func Join(inputs []Contents) Contents {
	var all Contents
	var origins []int // the input of each article
	for i, c := range inputs {
		if all.Articles == nil {
			all.Articles = c.Articles // often the only input, so a copy would double the memory
		} else {
			all.Articles = append(all.Articles, c.Articles...)
		}
		all.Faults = append(all.Faults, c.Faults...)
		all.Skipped = append(all.Skipped, c.Skipped...)
		origins = append(origins, slices.Repeat([]int{i}, len(c.Articles))...)
	}
	resolveSharedIDs(all.Articles, origins)
	return all
}

// resolveSharedIDs leaves an id to its earliest article and to the edits of that one.
// The order of the input plays no part.
func resolveSharedIDs(articles []stream.Article, origins []int) {
	owners := make(map[articleKey]int, len(articles))
	for i := range articles {
		a := &articles[i]
		if j, taken := owners[articleKey{a.Desk, a.ID}]; !taken || compareAge(a, &articles[j]) < 0 {
			owners[articleKey{a.Desk, a.ID}] = i
		}
	}
	if len(owners) == len(articles) {
		return
	}
	for i := range articles {
		a := &articles[i]
		if j := owners[articleKey{a.Desk, a.ID}]; i != j {
			renameIfDifferent(a, &articles[j], origins[i] == origins[j])
		}
	}
}

// renameIfDifferent gives an article an id of its own, unless it is an edit of the id's owner.
func renameIfDifferent(a, owner *stream.Article, sameInput bool) {
	// Within one input, a shared id means an edit, unless it may be a row's number.
	trusted := sameInput && strings.Trim(a.ID, "0123456789") != ""
	if !trusted && !isEdit(a, owner) {
		a.ID += "-" + stream.DeriveID(a.URL, a.Title, a.Body)
	}
}

func compareAge(a, b *stream.Article) int {
	return cmp.Or(a.Available().Compare(b.Available()), strings.Compare(a.Title, b.Title),
		strings.Compare(a.Body, b.Body), strings.Compare(a.URL, b.URL), strings.Compare(a.Source, b.Source))
}

// isEdit goes by the links where both articles have a page, and else by the text.
func isEdit(a, b *stream.Article) bool {
	if x, y := stream.LinkKey(a.URL), stream.LinkKey(b.URL); stream.IsPage(x) && stream.IsPage(y) {
		return x == y || a.Source == b.Source && a.Body != "" && a.Body == b.Body
	}
	return a.OpeningWords().Resembles(b.OpeningWords())
}

// FirstVersions drops the articles whose desk and id an earlier one has: earlier
// by its time, or failing that by its place. The rest keep their order, in the
// same array. It also returns the ids of those dropped whose text was not the same.
func FirstVersions(articles []stream.Article) (kept []stream.Article, differing []string) {
	first := make(map[articleKey]int, len(articles))
	n := 0
	for i := range articles {
		a := &articles[i]
		j, repeated := first[articleKey{a.Desk, a.ID}]
		if !repeated {
			first[articleKey{a.Desk, a.ID}] = n
			articles[n] = *a
			n++
			continue
		}
		b := &articles[j]
		if a.Title != b.Title || a.Body != b.Body {
			differing = append(differing, a.ID)
		}
		if !a.Available().IsZero() && (b.Available().IsZero() || a.Available().Before(b.Available())) {
			*b = *a
		}
	}
	return articles[:n], differing
}
