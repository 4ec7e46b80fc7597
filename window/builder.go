package window

import (
	"cmp"
	"slices"

	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/story"
	"github.com/trackerd/trackerd/window/terms"
)

// A clusterBuilder turns the stories of one language into clusters. It is for one goroutine.
type clusterBuilder struct {
	*story.Describer
	stories *stories
	wording *terms.Wording
}

func (s *stories) newBuilder(p *story.Partition) *clusterBuilder {
	return &clusterBuilder{p.NewDescriber(), s, terms.NewWording(&p.Frequencies)}
}

// topic returns a story of a stream as a cluster, if it could be a topic.
func (b *clusterBuilder) topic(st *story.Story) (c Cluster, ok bool) {
	if !b.IsSupported(st) {
		return c, false
	}
	shared := b.Terms(st, storyTerms)
	links := b.Links(st, shared)
	if len(links) < TopicLinks {
		return c, false
	}
	c = b.build(st, shared, links)
	for _, t := range b.Subject(st) {
		c.Profile = append(c.Profile, Weight{b.Frequencies.Key(t.Term), t.Score})
	}
	return c, true
}

// inBatch returns a story as a cluster, which is empty for a lone article or a
// coincidence.
func (b *clusterBuilder) inBatch(st *story.Story, also []*story.Article) (c Cluster) {
	if copied := len(b.stories.reports[st.Articles()[0].Key].items) > 1; !copied && !b.IsSupported(st) {
		return c
	}
	shared := b.Terms(st, storyTerms)
	if len(shared) == 0 {
		return c
	}
	c = b.build(st, shared, b.Links(st, shared))
	c.Also = b.stories.appendItems(nil, also)
	slices.SortFunc(c.Also, compareItems)
	return c
}

// build describes a story. Its most typical articles decide the wording. The
// headline is a typical one that tells the story, and is recent enough to say
// where it stands.
func (b *clusterBuilder) build(st *story.Story, shared []int32, links []island.Link) Cluster {
	members := st.Articles()
	c := Cluster{Lang: members[0].Text.Lang, Items: b.stories.appendItems(nil, members), Cohesion: st.Cohesion()}
	slices.SortFunc(c.Items, compareItems)
	c.setLinks(links, b.Frequencies.Key)

	type candidate struct {
		*story.Article
		score float64
	}
	bestFirst := func(a, b candidate) int { return cmp.Compare(b.score, a.score) }
	candidates := make([]candidate, len(members))
	for i, fit := range b.Fits(st) {
		candidates[i] = candidate{members[i], fit}
	}
	slices.SortStableFunc(candidates, bestFirst)
	texts, newest := make([]*terms.Text, len(members)), members[0].Time
	for i, a := range candidates {
		texts[i] = a.Text
		newest = max(newest, a.Time)
	}
	c.setWording(b.wording, shared, texts, &b.Frequencies)

	for i, a := range candidates {
		candidates[i].score *= float64(b.wording.HeadlineScore(a.Text))
		if span := b.stories.span.Seconds(); span > 0 {
			candidates[i].score /= 1 + float64(newest-a.Time)/(span*headlineAging)
		}
	}
	slices.SortStableFunc(candidates, bestFirst)
	c.Headlines = make([]*Item, len(candidates))
	for i, a := range candidates {
		c.Headlines[i] = b.stories.reports[a.Key].items[0]
	}
	return c
}
