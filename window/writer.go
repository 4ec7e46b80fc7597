package window

import (
	"cmp"
	"slices"

	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/story"
	"github.com/trackerd/trackerd/window/terms"
)

const (
	// storyTerms is how many of its terms a story lists.
	storyTerms = 10
	// A title counts half toward being the headline once it is this share of a
	// window older than the story's newest.
	headlineAging = 0.25
)

// A writer turns the stories of one language into clusters. It is for one goroutine.
type writer struct {
	*story.Describer
	stories *stories
	wording *terms.Wording
}

func (s *stories) newWriter(p *story.Partition) *writer {
	return &writer{p.NewDescriber(), s, terms.NewWording(&p.Frequencies)}
}

// topic returns a story of a stream as a cluster, if it could be a topic.
func (w *writer) topic(st *story.Story) (c Cluster, ok bool) {
	if !w.Convincing(st) {
		return c, false
	}
	shared := w.Terms(st, storyTerms)
	links := w.Links(st, shared)
	if len(links) < TopicLinks {
		return c, false
	}
	c = w.write(st, shared, links)
	for _, t := range w.Subject(st) {
		c.Profile = append(c.Profile, Weight{w.Frequencies.Key(t.Term), t.Score})
	}
	return c, true
}

// inBatch returns a story as a cluster, which is empty for a lone article or a
// coincidence.
func (w *writer) inBatch(st *story.Story, also []*story.Article) (c Cluster) {
	if copied := len(w.stories.reports[st.Articles()[0].Key].items) > 1; !copied && !w.Convincing(st) {
		return c
	}
	shared := w.Terms(st, storyTerms)
	if len(shared) == 0 {
		return c
	}
	c = w.write(st, shared, w.Links(st, shared))
	c.Also = w.stories.appendItems(nil, also)
	slices.SortFunc(c.Also, compareItems)
	return c
}

// write describes a story. Its most typical articles decide the wording. The
// headline is a typical one that tells the story, and is recent enough to say
// where it stands.
func (w *writer) write(st *story.Story, shared []int32, links []island.Link) Cluster {
	members := st.Articles()
	c := Cluster{Lang: members[0].Text.Lang, Items: w.stories.appendItems(nil, members), Cohesion: st.Cohesion()}
	slices.SortFunc(c.Items, compareItems)
	c.link(links, w.Frequencies.Key)

	type candidate struct {
		*story.Article
		score float64
	}
	bestFirst := func(a, b candidate) int { return cmp.Compare(b.score, a.score) }
	candidates := make([]candidate, len(members))
	for i, fit := range w.Fits(st) {
		candidates[i] = candidate{members[i], fit}
	}
	slices.SortStableFunc(candidates, bestFirst)
	texts, newest := make([]*terms.Text, len(members)), members[0].Time
	for i, a := range candidates {
		texts[i], newest = a.Text, max(newest, a.Time)
	}
	c.word(w.wording, shared, texts, &w.Frequencies)

	for i, a := range candidates {
		candidates[i].score *= float64(w.wording.Tells(a.Text))
		if span := w.stories.span.Seconds(); span > 0 {
			candidates[i].score /= 1 + float64(newest-a.Time)/(span*headlineAging)
		}
	}
	slices.SortStableFunc(candidates, bestFirst)
	c.Ranked = make([]*Item, len(candidates))
	for i, a := range candidates {
		c.Ranked[i] = w.stories.reports[a.Key].items[0]
	}
	return c
}
