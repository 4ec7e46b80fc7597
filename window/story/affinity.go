package story

import (
	"math"
	"slices"
)

// A judge compares the groups of a partition. It is for one goroutine.
type judge struct {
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
	expected := looseCohesion + p.caution*(cautiousCohesion-looseCohesion)
	return cosine / math.Sqrt(a.likelyCohesion(expected)*b.likelyCohesion(expected)) * p.nearInTime(a, b)
}

// likelyCohesion is cohesion, drawn toward the expected one while there are few pairs.
func (t totals) likelyCohesion(expected float64) float64 {
	n := float64(t.size)
	return (t.pairs() + n*priorWeight*expected) / (n * (n - 1 + priorWeight))
}

// nearInTime falls from 1 as two groups' times part. Reactions trail a
// happening for long, but what comes before a larger group is a preview or an
// earlier happening, and ages faster.
func (p *Partition) nearInTime(early, late totals) float64 {
	if p.span == 0 {
		return 1
	}
	if early.time() > late.time() {
		early, late = late, early
	}
	overshadowed := float64(late.size) / float64(early.size+late.size) * min(float64(late.size-1)/3, 1)
	apart := (late.time() - early.time()) / p.span * (1 + previewAging*overshadowed)
	return 1 / (1 + apart*apart)
}

// independence falls from 1 with the share of the pairs across two groups that
// have one publisher, and so are alike in part by its style. That says nothing
// where the publisher writes most of the desk. It goes by the latest few.
func independence(a, b []*Article, desk int) float64 {
	const few = 12
	a, b = a[max(len(a)-few, 0):], b[max(len(b)-few, 0):]
	same := 0.0
	for _, x := range a {
		for _, y := range b {
			if x.published == y.published && x != y {
				same += 1 - float64(*x.published)/float64(desk)
			}
		}
	}
	return 1 - publisherDiscount*same/float64(len(a)*len(b))
}

// withRest returns the affinity of a part of a story with the rest of it. The
// story's sum must be scattered.
func (j *judge) withRest(s *Story, part group) float64 {
	o := j.scratch.withRest(part.sum)
	return j.affinity(part.totals, s.without(part.totals, o.dot), o) * independence(part.members, s.members, j.Frequencies.Texts)
}

// fits returns each member's affinity with the rest of its story.
func (j *judge) fits(s *Story) []float64 {
	fits := make([]float64, s.size)
	j.scratch.scatter(s.sum)
	for i := range s.members {
		fits[i] = j.withRest(s, alone(s.members[i:]))
	}
	j.scratch.erase(s.sum)
	return fits
}

// A bar gives the affinity that a group needs with a story.
type bar func(*Story) float64

func fixed(affinity float64) bar { return func(*Story) float64 { return affinity } }

// closest returns the story whose bar a group's affinity passes by most, or nil.
func (j *judge) closest(g group, needed bar) (best *Story) {
	candidates := j.candidates(g)
	if len(candidates) == 0 {
		return nil
	}
	var margin float64
	j.scratch.scatter(g.sum)
	for _, s := range candidates {
		least := needed(s)
		if math.IsInf(least, 1) {
			continue
		}
		affinity := j.affinity(g.totals, s.totals, j.scratch.with(s.sum))
		if affinity-least <= margin {
			continue
		}
		affinity *= independence(g.members, s.members, j.Frequencies.Texts)
		if affinity-least > margin {
			best, margin = s, affinity-least
		}
	}
	j.scratch.erase(g.sum)
	return best
}

// candidates returns the other stories of a group's nearest neighbours. A large
// group is spoken for by its latest members.
func (j *judge) candidates(g group) []*Story {
	j.tried = j.tried[:0]
	for _, a := range g.members[max(g.size-searchDepth, 0):] {
		stories := 0
		for _, neighbour := range a.near {
			s := neighbour.home
			if s == nil || s == a.home || slices.Contains(j.tried, s) {
				continue
			}
			if s.size > 1 {
				stories++
			}
			if s.size == 1 || stories <= triedStories {
				j.tried = append(j.tried, s)
			}
		}
	}
	return j.tried
}

// judgeCaution returns how much caution a batch calls for. A stream has full caution.
func (j *judge) judgeCaution(articles []*Article) float64 {
	accompanied, count := make([]bool, len(j.index.articles)), 0 // by slot
	for _, a := range articles {
		j.scratch.scatter(a.weights)
		for _, neighbour := range a.near {
			if accompanied[a.slot] && accompanied[neighbour.slot] {
				continue
			}
			if o := j.scratch.with(neighbour.weights); float64(o.dot-o.best) >= loneCosine*unit*unit {
				accompanied[a.slot], accompanied[neighbour.slot] = true, true
			}
		}
		j.scratch.erase(a.weights)
	}
	for _, is := range accompanied {
		if is {
			count++
		}
	}
	lone := 1 - float64(count)/float64(len(articles))
	return min(lone/loneShare, 1)
}
