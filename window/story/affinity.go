package story

import (
	"math"
	"slices"
)

// A comparer compares groups of a partition's articles. It is for one goroutine.
type comparer struct {
	*Partition
	scratch dense
	tried   []*Story
}

// affinity says how far two groups are one story: their mean cosine, relative
// to their cohesions, and discounted for the time between them. Being relative
// lets one setting serve headlines and full text.
func (p *Partition) affinity(a, b totals, o overlap) float64 {
	shared := float64(o.dot) - p.caution*oneTermDiscount*float64(o.best)
	cosine := shared / (unit * unit) / float64(a.size*b.size)
	expected := relaxedCohesion + p.caution*(cautiousCohesion-relaxedCohesion)
	return cosine / math.Sqrt(a.likelyCohesion(expected)*b.likelyCohesion(expected)) * p.timeFactor(a, b)
}

// likelyCohesion is cohesion, drawn toward the expected one while there are few pairs.
func (t totals) likelyCohesion(expected float64) float64 {
	n := float64(t.size)
	return (t.pairs() + n*priorWeight*expected) / (n * (n - 1 + priorWeight))
}

// timeFactor is 1 for two groups with the same time, and falls as they get
// further apart. It falls faster if the later group is the larger one, because
// the earlier is then likely to be a preview or another happening.
func (p *Partition) timeFactor(early, late totals) float64 {
	if p.span == 0 {
		return 1
	}
	if early.time() > late.time() {
		early, late = late, early
	}
	laterShare := float64(late.size) / float64(early.size+late.size) * min(float64(late.size-1)/(previewFollowers-1), 1)
	apart := (late.time() - early.time()) / p.span * (1 + previewAging*laterShare)
	return 1 / (1 + apart*apart)
}

// publisherFactor is 1 for two groups with no publisher in common. It falls with
// the share of their pairs that have the same publisher, since those are alike
// in part by its style. A publisher that writes most of the desk's articles is
// hardly discounted.
func publisherFactor(a, b []*Article, deskArticles int) float64 {
	a, b = a[max(len(a)-publisherSample, 0):], b[max(len(b)-publisherSample, 0):]
	same := 0.0
	for _, x := range a {
		for _, y := range b {
			if x.publisherCount == y.publisherCount && x != y {
				same += 1 - float64(*x.publisherCount)/float64(deskArticles)
			}
		}
	}
	return 1 - publisherDiscount*same/float64(len(a)*len(b))
}

// withRest returns the affinity of a part of a story with the rest of it. The
// story's sum must be in the scratch vector.
func (c *comparer) withRest(s *Story, part group) float64 {
	o := c.scratch.withRest(part.sum)
	return c.affinity(part.totals, s.without(part.totals, o.dot), o) * publisherFactor(part.members, s.members, c.Frequencies.Texts)
}

// fits returns each member's affinity with the rest of its story.
func (c *comparer) fits(s *Story) []float64 {
	fits := make([]float64, s.size)
	c.scratch.scatter(s.sum)
	for i := range s.members {
		fits[i] = c.withRest(s, alone(s.members[i:]))
	}
	c.scratch.erase(s.sum)
	return fits
}

// A threshold gives the affinity that a group needs with a story.
type threshold func(*Story) float64

func fixedThreshold(affinity float64) threshold { return func(*Story) float64 { return affinity } }

// closest returns the story whose threshold the group exceeds by most, or nil
// if it exceeds none.
func (c *comparer) closest(g group, needed threshold) (best *Story) {
	candidates := c.candidates(g)
	if len(candidates) == 0 {
		return nil
	}
	var margin float64
	c.scratch.scatter(g.sum)
	for _, s := range candidates {
		least := needed(s)
		if math.IsInf(least, 1) {
			continue
		}
		affinity := c.affinity(g.totals, s.totals, c.scratch.with(s.sum))
		if affinity-least <= margin {
			continue
		}
		affinity *= publisherFactor(g.members, s.members, c.Frequencies.Texts)
		if affinity-least > margin {
			best, margin = s, affinity-least
		}
	}
	c.scratch.erase(g.sum)
	return best
}

// candidates returns the other stories of a group's nearest neighbours. Of a
// large group, only the latest members' neighbours count.
func (c *comparer) candidates(g group) []*Story {
	c.tried = c.tried[:0]
	for _, a := range g.members[max(g.size-searchDepth, 0):] {
		stories := 0
		for _, neighbour := range a.near {
			s := neighbour.story
			if s == nil || s == a.story || slices.Contains(c.tried, s) {
				continue
			}
			if s.size > 1 {
				stories++
			}
			if s.size == 1 || stories <= triedStories {
				c.tried = append(c.tried, s)
			}
		}
	}
	return c.tried
}

// batchCaution returns the caution for a batch, which rises with the share of
// its articles that are like no other.
func (c *comparer) batchCaution(articles []*Article) float64 {
	hasSimilar := make([]bool, len(c.index.articles)) // by slot
	for _, a := range articles {
		c.scratch.scatter(a.weights)
		for _, neighbour := range a.near {
			if hasSimilar[a.slot] && hasSimilar[neighbour.slot] {
				continue
			}
			if o := c.scratch.with(neighbour.weights); float64(o.dot-o.best) >= loneCosine*unit*unit {
				hasSimilar[a.slot], hasSimilar[neighbour.slot] = true, true
			}
		}
		c.scratch.erase(a.weights)
	}
	count := 0
	for _, has := range hasSimilar {
		if has {
			count++
		}
	}
	lone := 1 - float64(count)/float64(len(articles))
	return min(lone/loneShare, 1)
}
