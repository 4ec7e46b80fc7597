package story

// These are the method's tuned numbers. A span is a share of a window's length.
//
// Under each is what was seen with a lower and a higher value, and all others as
// they are. The data and the measures are those of docs/method.md. The stream was
// each labelled day of RSS and the three days before it, at the default hop.
//
//	measure       with these numbers
//	F1            0.810, of a day's topics against its stories
//	threads       0.719, their F1 against running subjects
//	developments  54 of 70 alerted in time
//	alerts        145 good and 13 bad
//	batch         0.833, the mean F1 of cluster on five sets
//	starts        93 of 116 stories start at their first report, over the whole month
//
// Almost any change moves F1 by up to 0.005, threads by 0.015, batch by 0.003
// and a count by 3. "Flat" means that no measure moved by much more than that.

// An article's vector.
const (
	// The heaviest terms that it keeps.
	// 25: batch 0.827. 60: flat.
	vectorTerms = 38
	// News puts the event first, so a term's weight halves over so many terms.
	// 15: batch 0.820. 80: F1 0.803.
	halfWeightAt = 34.0
	// A title's terms weigh this much more.
	// 1: F1 0.804. 1.6: batch 0.819.
	titleWeight = 1.2
	// A repeated term gains this share of its weight, times the log of its count.
	// 0: batch 0.815. 1: batch 0.825.
	repeatWeight = 0.4
	// A number weighs this much, since numbers are often shared by chance.
	// 0.3: flat. 1: starts 89 of 117.
	numberWeight = 0.6
	// In a small batch even the terms of one story would look common, so
	// rarities are taken as if among this many more articles.
	// On batches of two stories of three articles, F1 is 1. 0: 0.989. 200: 0.997.
	unseenArticles = 50
	// A story that fills the desk makes its own terms look common. So a term that
	// has come to be in bigStoryShare of the articles keeps bigStoryRarity, if an
	// article has bigStoryTerms of them. No story in the data is that big: rarities
	// of 0 and 5.5, shares of 0.1 and 0.4, and 1 and 5 terms are all flat.
	bigStoryRarity, bigStoryShare, bigStoryTerms = 4.5, 0.2, 3
)

// The search for an article's neighbours, whose stories are the only ones that
// it may join. These bound its cost.
const (
	// It goes by so many of its heaviest terms, of those that an earlier article has.
	// 7: batch 0.821. 24: flat.
	searchTerms = 12
	// It looks at so many of the latest articles with each term, or in a story.
	// 18: batch 0.828. 100: flat.
	searchDepth = 36
	// It keeps so many neighbours.
	// 4 and 12: flat.
	neighbours = 7
	// The least that those terms must give to a neighbour's cosine.
	// 0.04: flat. 0.15: batch 0.820.
	nearAt = 0.096
	// The article is compared with so many of their stories, the nearest first.
	// 1: batch 0.824. 7: flat.
	triedStories = 3
)

// Affinity. Caution runs from 0, where every article is in some story, to 1,
// where most are one-offs and a loose likeness is more often a theme. A stream
// has a caution of 1.
const (
	// The cohesion that a story is expected to have before its own is known, at a
	// caution of 0.
	// 0.02 and 0.12: flat.
	relaxedCohesion = 0.05
	// The same at a caution of 1.
	// 0.22: F1 0.793, 26 bad alerts. 0.4: 135 good alerts.
	cautiousCohesion = 0.3
	// How many articles that expectation counts for.
	// 0.4: flat. 1.6: batch 0.827.
	priorWeight = 0.8
	// The share that the best shared term loses at a caution of 1, so that one
	// name does not join unrelated articles.
	// 0.4: F1 0.790, 25 bad alerts. 0.85: 136 good alerts.
	oneTermDiscount = 0.64
	// The share that two articles of one publisher lose, for its house style.
	// 0: 134 good alerts. 0.7: threads 0.701.
	publisherDiscount = 0.4
	// That is judged by so many of each group's latest articles.
	// 4 and 40: flat.
	publisherSample = 12
	// How much faster a group ages when a larger one follows it, so that a preview
	// is not taken for a story's first report.
	// 0: starts 82 of 117. 2: F1 0.800.
	previewAging = 0.88
	// That applies in full once the later group has so many articles.
	// 2 and 9: flat.
	previewFollowers = 4
	// A batch has a caution of 1 once this share of its articles are lone.
	// 0.15: batch 0.827. 0.4: flat.
	loneShare = 0.25
	// An article is lone if it has no neighbour at this cosine, without their best term.
	// 0.07: flat. 0.14: batch 0.827.
	loneCosine = 0.1
)

// The thresholds that an affinity must pass.
const (
	// For one article to join a story, or stay in it.
	// 0.32: F1 0.804, 18 bad alerts. 0.41: 139 good alerts.
	joinAt = 0.363
	// For two groups to be one story, at a caution of 1.
	// 0.32: F1 0.799, 23 bad alerts. 0.45: batch 0.824.
	cautiousMergeAt = 0.38
	// The same at a caution of 0.
	// 0.45: batch 0.810. 0.6: batch 0.828.
	relaxedMergeAt = 0.53
	// In a stream it rises by up to this much as both groups grow, since large
	// groups are known well enough to be told apart.
	// 0: 138 good alerts. 0.35: flat.
	largeRise = 0.2
	// It has risen by half of that when the smaller group has so many articles beyond two.
	// 1: flat. 12: 140 good alerts.
	largeGroup = 4.0
	// A development rejoins its parent only this far above cautiousMergeAt.
	// 0: 50 developments. 0.5: F1 0.803.
	rejoinRise = 0.25
	// A member that fits this well is not tried in other stories, which saves time.
	// 0.5 and no limit: flat.
	goodFitAt = 0.7
)

// Reviews. These bound their cost.
const (
	// A story is reviewed when one member in so many is new.
	// 3 and 20: flat.
	reviewEvery = 8
	// The same, until the end of a batch.
	// 1: batch 0.818. 8: flat.
	batchReviewEvery = 2
	// One review can make others due. An arrival sets off at most so many, so
	// that they cannot go on for ever.
	// 1 and 100: flat.
	maxReviews = 10
	// The rounds in which a story's halves are sought.
	// 1: batch 0.827. 6: flat.
	splitSteps = 3
)

// Developments and age.
const (
	// A development is this many reports.
	// 3: 140 good alerts. 5: F1 0.817, and otherwise flat.
	developmentSize = 4
	// They are from this span before the story's newest.
	// 0.125: starts 91 of 116, though 16 known stories are alerted and not 15. 0.5: flat.
	recentSpan = 0.25
	// They must have this much cohesion that the rest of the story does not explain.
	// 0.11: F1 0.817, 16 bad alerts. 0.2: flat.
	developmentAt = 0.15
	// That counts half at most if they are only this span later than the rest, so
	// that a story's first hours do not break up.
	// 0: starts 93 of 117. 0.16: flat.
	clearSpan = 0.08
	// A story's time stops this span after its first article, so that a running
	// subject cannot keep one story alive for ever.
	// 0.8: flat. No limit: 139 good alerts.
	lifeSpan = 1.25
)

// A story's description.
const (
	// Links are sought among so many of its first terms.
	// 6: threads 0.742, and otherwise flat. 10: flat.
	linkTerms = 8
	// A link must be this unlikely.
	// 0.0003 and 0.03: flat.
	linkChance = 0.003
	// Rates are taken as if among this many more articles, so that a story with
	// no other news around it has links.
	// 100 and 5000: flat.
	linkUnseen = 1000.0
	// Two articles alone are a story only at this cosine, times the caution.
	// 0: threads 0.696. 0.4: flat.
	pairAt = 0.28
	// A story's subject, by which it finds its thread, has so many terms.
	// 12 and 32: flat.
	subjectTerms = 20
	// A plain word has this weight in it, where a name has 1.
	// 0.15: flat. 1: threads 0.647.
	plainWordWeight = 0.4
)

// Novelty. With these, its area under the ROC curve is 0.895.
const (
	// How fast a loose likeness fades with the time between two articles. One
	// from yesterday is only the same subject, while a rewrite is never news.
	// 0: 0.877. 15: 0.891.
	noveltyAging = 6
	// The share of its best term that a loose likeness loses, since one name in
	// common does not make a report old.
	// 0: 0.893. 1: 0.894.
	noveltyOneTerm = 0.5
)
