package window

import (
	"slices"

	"github.com/trackerd/trackerd/window/story"
	"github.com/trackerd/trackerd/window/terms"
	"github.com/trackerd/trackerd/window/vector"
)

// stories clusters the picked items. Of a set of copies only the first is
// evidence, and the rest go where it goes.
func (in input) stories(picked []int32) []Cluster {
	firsts, repeats := in.foldCopies(picked)
	withCopies := func(articles []int32) []*Item {
		places := vector.Pick(firsts, articles)
		for _, d := range articles {
			places = append(places, repeats[d]...)
		}
		slices.Sort(places)
		return vector.Pick(in.items, places)
	}

	corpus := terms.NewCorpus(in.texts, firsts)
	found := story.Find(corpus)
	unplaced := slices.Clone(repeats)
	for _, st := range found {
		for _, d := range st.Articles {
			unplaced[d] = nil
		}
	}
	for d, copies := range unplaced {
		if len(copies) > 0 {
			found = append(found, story.Alone(corpus, int32(d)))
		}
	}
	found = slices.DeleteFunc(found, func(st story.Story) bool { return len(st.Links) < in.links || len(st.Terms) == 0 })

	return describeEach(corpus, len(found), func(i int, w *terms.Wording) Cluster {
		st := found[i]
		c := outlined(corpus, st.Terms, st.Links)
		c.Items, c.Also, c.Cohesion = withCopies(st.Articles), withCopies(st.Also), st.Cohesion
		c.describe = func(c *Cluster) {
			w.Study(st.Terms, st.Articles)
			c.word(w, st.Terms)
			w.Rank(st.Articles[:(2*len(st.Articles)+2)/3]) // a headline comes from the more typical
			c.Ranked = vector.Pick(in.items, vector.Pick(firsts, st.Articles))
			c.Headline = c.Ranked[0]
		}
		if !in.terse {
			c.Describe()
		}
		return c
	})
}

// foldCopies returns the picked items that repeat no earlier one, and beside
// each of them those that repeat it.
func (in input) foldCopies(picked []int32) (firsts []int32, repeats [][]int32) {
	copied := map[uint64]bool{}
	for _, p := range picked {
		if original := in.items[p].CopyOf; original != 0 {
			copied[original] = true
		}
	}
	first := make(map[uint64]int, len(copied)) // by the Number that copies share: a place in firsts
	firsts, repeats = make([]int32, 0, len(picked)), make([][]int32, len(picked))
	for _, p := range picked {
		if original := in.items[p].Original(); copied[original] {
			if at, seen := first[original]; seen {
				repeats[at] = append(repeats[at], p)
				continue
			}
			first[original] = len(firsts)
		}
		firsts = append(firsts, p)
	}
	return firsts, repeats
}
