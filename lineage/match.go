package lineage

import (
	"cmp"
	"slices"

	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/terms"
)

// sharedLinks is the two-link rule: a cluster may continue a stream only if
// they share so many links.
const sharedLinks = 2

var kShare = float32(0.25)

// A claim is a stream that a topic may continue.
type claim struct {
	topic           *current
	stream          *Stream
	articles, links int // what they share
}

// match gives each topic the stream that it continues, if there is one. The
// pair that shares most articles goes first, then most links, then the oldest
// stream and the largest topic.
func (l *Lineage) match(w *step) {
	var claims []claim
	for _, t := range w.topics {
		claims = l.appendClaims(claims, t)
	}
	for i, c := range claims {
		for _, share := range w.whereabouts(c.stream) {
			if share.topic == c.topic {
				claims[i].articles = share.articles
			}
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int {
		return cmp.Or(b.articles-a.articles, b.links-a.links, cmp.Compare(a.stream.Number, b.stream.Number))
	})
	taken := map[*Stream]bool{}
	for _, c := range claims {
		// Two links can be as little as one person's name, which is in many stories.
		namesake := c.articles == 0 && l.settings.Window.Method == window.Stories && float32(c.links) < kShare*float32(len(c.topic.links))
		if c.topic.stream == nil && !taken[c.stream] && !namesake {
			c.topic.stream, c.topic.oldLinks, taken[c.stream] = c.stream, c.links, true
		}
	}
}

func (l *Lineage) appendClaims(claims []claim, t *current) []claim {
	first := len(claims)
	for _, link := range t.links {
		for _, s := range l.memory.byLink[link] {
			at := slices.IndexFunc(claims[first:], func(c claim) bool { return c.stream == s })
			if at < 0 {
				at, claims = len(claims)-first, append(claims, claim{topic: t, stream: s})
			}
			claims[first+at].links++
		}
	}
	return claims[:first+len(slices.DeleteFunc(claims[first:], func(c claim) bool { return c.links < sharedLinks }))]
}

// linkHashes identifies a cluster's links across windows.
func linkHashes(c *window.Cluster) []uint64 {
	links, lang := make([]uint64, len(c.Links)), terms.Hash(c.Lang)
	for i, l := range c.Links {
		links[i] = terms.Mix(terms.Mix(lang, terms.Hash(l.A)), terms.Hash(l.B))
	}
	return links
}
