package lineage

import (
	"cmp"
	"slices"

	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/terms"
)

// A claim is what a cluster has in common with an earlier topic.
type claim struct {
	revision *revision
	topic    *Topic
	articles int
	founders int // of those articles
	links    int
}

// claims returns those of all the window's clusters, the strongest first: a
// story that consumers know goes before one that they don't, and a topic goes
// where most of its founders are, and then most of its articles.
func (s *step) claims() (all []claim) {
	var byLink map[uint64][]*Topic
	if s.settings.Window.Method == window.Islands && len(s.revisions) > 0 {
		byLink = s.topicsByLink()
	}
	for _, r := range s.revisions {
		all = append(all, s.claimsOf(r, byLink)...)
	}
	known := func(c claim) int {
		if byLink == nil && c.topic.Status == Announced && !c.topic.Watched && !c.topic.spent() {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b claim) int {
		return cmp.Or(known(b)-known(a), b.founders-a.founders, b.articles-a.articles, b.links-a.links, byNumber(a.topic, b.topic))
	})
	return all
}

// claimsOf returns a cluster's claims, and notes which of its articles are told.
func (s *step) claimsOf(r *revision, byLink map[uint64][]*Topic) (claims []claim) {
	on := func(t *Topic) *claim {
		at := slices.IndexFunc(claims, func(c claim) bool { return c.topic == t })
		if at < 0 {
			at = len(claims)
			claims = append(claims, claim{revision: r, topic: t})
		}
		return &claims[at]
	}
	for _, number := range r.members {
		for _, t := range s.holders[number] {
			c := on(t)
			c.articles++
			if byLink == nil && t.foundedBy(number) {
				c.founders++
			}
			if t.Told.has(number) {
				r.told = append(r.told, number)
			}
		}
	}
	r.told = slices.Compact(r.told)
	for _, link := range r.links {
		for _, t := range byLink[link] {
			on(t)
		}
	}
	own := Numbers(slices.Sorted(slices.Values(r.links)))
	for i, c := range claims {
		for _, link := range c.topic.Remembered {
			if own.has(link) {
				claims[i].links++
			}
		}
	}
	if byLink != nil {
		// Islands overlap, so only links make them related.
		return slices.DeleteFunc(claims, func(c claim) bool { return c.links < window.TopicLinks })
	}
	return claims
}

// continues reports whether the claim's cluster may go on as its topic. Two
// links mean the same subject, which is all that an island needs. A story must
// also be the same happening, so most of one's articles are the other's.
func (s *step) continues(c claim) bool {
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
		for _, link := range t.Remembered {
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
