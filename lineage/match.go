package lineage

import (
	"cmp"
	"slices"

	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/terms"
)

// An overlap is what a cluster has in common with an earlier topic.
type overlap struct {
	revision *revision
	topic    *Topic
	articles int
	core     int // how many of those are the topic's core
	links    int
}

// overlaps returns those of all the window's clusters, in the order in which
// they may continue their topics. Announced stories come first. Then come the
// overlaps with most core articles, then most articles, then most links.
func (s *step) overlaps() (all []overlap) {
	var byLink map[uint64][]*Topic
	if s.settings.Window.Method == window.Islands && len(s.revisions) > 0 {
		byLink = s.topicsByLink()
	}
	for _, r := range s.revisions {
		all = append(all, s.overlapsOf(r, byLink)...)
	}
	known := func(c overlap) int {
		if byLink == nil && c.topic.Status == Announced && !c.topic.BelowQuorum && !c.topic.dwindled() {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b overlap) int {
		return cmp.Or(known(b)-known(a), b.core-a.core, b.articles-a.articles, b.links-a.links, byNumber(a.topic, b.topic))
	})
	return all
}

// overlapsOf returns a cluster's overlaps, and notes which of its articles have had an alert.
func (s *step) overlapsOf(r *revision, byLink map[uint64][]*Topic) (overlaps []overlap) {
	on := func(t *Topic) *overlap {
		at := slices.IndexFunc(overlaps, func(c overlap) bool { return c.topic == t })
		if at < 0 {
			at = len(overlaps)
			overlaps = append(overlaps, overlap{revision: r, topic: t})
		}
		return &overlaps[at]
	}
	for _, number := range r.members {
		for _, t := range s.topicsOf[number] {
			c := on(t)
			c.articles++
			if byLink == nil && t.isCore(number) {
				c.core++
			}
			if t.Alerted.has(number) {
				r.alerted = append(r.alerted, number)
			}
		}
	}
	r.alerted = slices.Compact(r.alerted)
	for _, link := range r.links {
		for _, t := range byLink[link] {
			on(t)
		}
	}
	own := Numbers(slices.Sorted(slices.Values(r.links)))
	for i, c := range overlaps {
		for _, link := range c.topic.RecentLinks {
			if own.has(link) {
				overlaps[i].links++
			}
		}
	}
	if byLink != nil {
		// Islands overlap, so only links make them related.
		return slices.DeleteFunc(overlaps, func(c overlap) bool { return c.links < window.TopicLinks })
	}
	return overlaps
}

// continues reports whether the overlap's cluster may go on as its topic. Two
// links mean the same subject, which is all that an island needs. A story must
// also be the same happening, so most of one's articles are the other's.
func (s *step) continues(c overlap) bool {
	linked := c.links >= window.TopicLinks
	if s.settings.Window.Method == window.Islands {
		return linked
	}
	// Stories are clustered afresh only by an upgrade, which may change all their links.
	return (linked || s.Complete) && 2*c.articles > min(len(c.topic.Members), len(c.revision.members))
}

func (s *step) topicsByLink() map[uint64][]*Topic {
	byLink := map[uint64][]*Topic{}
	for _, t := range s.topics {
		for _, link := range t.RecentLinks {
			byLink[link] = append(byLink[link], t)
		}
	}
	return byLink
}

// linkHashes identifies a cluster's links across windows.
func linkHashes(c *window.Cluster) Hashes {
	links, lang := make(Hashes, len(c.Links)), terms.Hash(c.Lang)
	for i, l := range c.Links {
		links[i] = terms.Mix(terms.Mix(lang, terms.Hash(l.A)), terms.Hash(l.B))
	}
	return links
}
