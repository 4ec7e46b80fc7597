package window

import (
	"slices"

	"github.com/trackerd/trackerd/window/story"
	"github.com/trackerd/trackerd/window/terms"
)

// stories clusters the picked items. Of a set of copies only the first is
// evidence, and the rest go where it goes.
func stories(items []*Item, texts []*terms.Text, picked []int32) []Cluster {
	var firsts []int32
	followers := map[int32][]int32{}
	firstOf := map[uint64]int32{}
	for _, p := range picked {
		if it := items[p]; it.CopyOf != 0 {
			firstOf[it.CopyOf] = -1
		}
	}
	for _, p := range picked {
		first, copied := firstOf[items[p].Original()]
		if copied && first >= 0 {
			followers[first] = append(followers[first], p)
			continue
		}
		if copied {
			firstOf[items[p].Original()] = p
		}
		firsts = append(firsts, p)
	}
	withCopies := func(articles []int32) []*Item {
		places := pick(firsts, articles)
		for _, p := range places {
			places = append(places, followers[p]...)
		}
		slices.Sort(places)
		return pick(items, places)
	}

	corpus := terms.NewCorpus(texts, firsts)
	found := story.Find(corpus)
	inStory := make([]bool, len(firsts))
	for _, st := range found {
		for _, d := range st.Articles {
			inStory[d] = true
		}
	}
	for d, p := range firsts {
		if !inStory[d] && len(followers[p]) > 0 {
			found = append(found, story.Alone(corpus, int32(d)))
		}
	}
	return describeEach(corpus, len(found), func(i int, w *terms.Wording) Cluster {
		st := found[i]
		w.Study(st.Terms, st.Articles)
		c := worded(corpus, w, st.Terms, st.Links)
		c.Items, c.Also, c.Cohesion = withCopies(st.Articles), withCopies(st.Also), st.Cohesion
		w.Rank(st.Articles[:(2*len(st.Articles)+2)/3])
		c.Ranked = pick(items, pick(firsts, st.Articles))
		c.Headline = c.Ranked[0]
		return c
	})
}
