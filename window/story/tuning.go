package story

// These are the method's tuned numbers. Spans are shares of the partition's
// own, which is a window's length. docs/method.md says what they were scored on.

// An article's vector.
const (
	// The heaviest terms that it keeps.
	vectorTerms = 38
	// News puts the event first, so a term's weight halves over so many terms.
	halfWeightAt = 34.0
	// A title's terms weigh this much more. Much heavier, and previews cling to their happening.
	titleWeight = 1.2
	// Each e-fold of repeats adds this share to a term's weight.
	repeatWeight = 0.4
	// Numbers are shared by chance more often than words are.
	numberWeight = 0.6
	// In a small batch even the terms of one story would look common, so
	// rarities are taken as if among this many more articles.
	unseenArticles = 50
	// A story that fills the desk makes its own terms look common. So a term that
	// has come to be in bigStoryShare of the articles keeps bigStoryRarity.
	bigStoryRarity, bigStoryShare = 4.5, 0.2
)

// The search for an article's neighbours, whose stories are the only ones that it may join.
const (
	searchTerms  = 12    // its heaviest, of those that an earlier article has
	searchDepth  = 36    // the latest articles that are looked at under each
	neighbours   = 7     // that it keeps
	nearAt       = 0.096 // the least that those terms must give to their cosine
	triedStories = 3     // of their stories, the nearest that it is weighed against
)

// Affinity. Caution runs from 0, where every article is in some story, to 1,
// where most are one-offs and a loose likeness is more often a theme.
const (
	// The cohesion that a story is expected to have before its own is known.
	relaxedCohesion, cautiousCohesion = 0.05, 0.3
	// How many articles' worth that expectation counts for.
	priorWeight = 0.8
	// The share of its best term that an overlap loses under full caution. With
	// less, one shared name joins strangers.
	oneTermDiscount = 0.64
	// What two articles of one publisher lose. Without it, house style makes stories.
	publisherDiscount = 0.4
	// How much faster a group ages when a larger one follows it. Without it, a
	// preview is more often taken for a story's first report.
	previewAging = 0.88
	// A batch is under full caution once this share of its articles has no
	// neighbour at loneCosine. General feeds have over a third.
	loneShare, loneCosine = 0.25, 0.1
)

// The bars that an affinity must pass.
const (
	// For one article to join a story, or stay in it.
	joinAt = 0.363
	// For two groups to be one story, under full caution and under none.
	cautiousMergeAt, relaxedMergeAt = 0.38, 0.53
	// In a stream that bar rises by up to this much as both grow, and by half of
	// it at largeGroup: two groups of thirty are known well enough to be told
	// apart. Without it, a minister's sacking and her successor's return are one.
	largeRise, largeGroup = 0.2, 4.0
	// A development rejoins its parent only this far above the plain bar.
	rejoinRise = 0.25
	// A member that fits this well is not tried in other stories.
	goodFitAt = 0.7
	// A story is reviewed when one member in so many is new.
	reviewEvery = 8
	// The same, until the end of a batch. With no review before then, F1 falls by 0.013.
	batchReviewEvery = 2
)

// Developments and age.
const (
	// A development is this many reports, from the last recentSpan of a story.
	developmentSize, recentSpan = 4, 0.25
	// They must have this much cohesion of their own. With less, stories alert
	// twice, and with more, developments are missed.
	developmentAt = 0.15
	// That counts half if they lead the rest by only this span.
	clearSpan = 0.08
	// A story's time stops this span after its first article, so that a running
	// subject cannot keep one story alive for ever.
	lifeSpan = 1.25
)

const (
	bigStoryTerms    = 3
	publisherSample  = 12
	previewFollowers = 4
	maxReviews       = 10
	splitSteps       = 3
	noveltyAging     = 6
	noveltyOneTerm   = 0.5
)

// A story's description.
const (
	// Links are sought among its first terms, and must be this unlikely.
	linkTerms, linkChance = 8, 0.003
	// Rates are taken as if among this many more articles, so that a story with
	// no other news around it has links.
	linkUnseen = 1000.0
	// Two articles alone are a story only at this cosine, times the caution.
	pairAt = 0.28
	// Its subject is so many terms, in which a plain word has this weight beside
	// a name: running subjects are told by their people and places.
	subjectTerms, plainWordWeight = 20, 0.4
)
