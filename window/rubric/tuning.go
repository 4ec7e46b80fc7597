package rubric

// These are the method's tuned numbers. With them, the best level has a mean
// pairwise F1 of 0.931 on the BBC and BSNLP sets of docs/rubrics.md, shuffled.
// "0.5: 0.745" gives that score with one number changed. Those with no such note
// were not measured on their own.

// The tree.
const (
	wordsRead    = 1000 // of each article. 300 and 3000: 0.929
	levels       = 3    // at most
	maxRubrics   = 48   // under one heading, unless more are asked for. 24: 0.928. 96: 0.930
	minDivisible = 12   // the articles that a rubric needs to be divided
	// A rubric with more than this share of its parent's articles is not divided,
	// since that would only take off a few outliers again.
	maxDivisible = 0.75
)

// Filing articles in groups.
const (
	// The passes over the articles before groups are merged, and after.
	// 1: 0.927 and 0.928. Twice as many: the same.
	seedPasses, filingPasses = 3, 2
	// Passes end early once no more than one article in so many moves.
	settledOneIn = 100
	// This is added to a group's square, so that an empty one has a cosine too.
	emptySquare = 0.01
	// A member's cosines with the others must add up to this, without its strongest
	// term, so that an article which is like no other is in no rubric. 0 and 0.3: the same.
	minSupport = 0.12
)

// Merging groups. Their lift is their mean cosine, over what chance would give
// groups that are as close to all the articles as these are. Their likeness is
// their mean cosine, relative to that within each.
const (
	// This lift is enough on its own. 1.05: 0.872. 1.5: 0.912.
	clearLift = 1.2
	// At this likeness, any lift above 1 is enough. 0.25: 0.872. Without the
	// rule it is the same, but Google News falls from 0.805 to 0.754.
	relatedLikeness = 0.4
	// At this likeness they are parts of one subject, whatever their lift.
	// 0.5: 0.745. Without the rule it is the same, but Ground News falls from 0.754 to 0.706.
	sameSubjectLikeness = 0.65
	// Below the top, such a subject is kept whole only at this mean cosine.
	// 0: BBC has 81 rubrics at level 3, and not 117.
	sameSubjectCohesion = 0.1
	// Leftover articles resemble one another just by lacking the big stories'
	// words. So no group is made whose mean cosine is under leftoverCosine, and
	// also under leftoverRatio times that of all the articles. Cosines of 0 and
	// 0.03 score the same, but at 0 the largest rubric of 2,400 feed items has
	// 1,215 of them, and not 403.
	leftoverCosine, leftoverRatio = 0.012, 2.5
)

// A rubric's description.
const (
	keywords     = 10   // that it lists
	profileTerms = 50   // of its centroid, those by which it is compared with others
	seeAlsoLinks = 3    // at most
	seeAlsoFrom  = 0.15 // the cosine of two related profiles
)

// The paper's layers and reductions. The shares and the cosine are the paper's own.
const (
	commonShare   = 0.75 // a term in more of the articles is dropped
	lightShare    = 0.60 // of each article's terms, so many are dropped
	relatedCosine = 0.40 // articles this close are plainly related

	// A search for neighbours is exact up to exactRows rows. Beyond that, it sees
	// ever fewer of the rows under a common term, but always minDepth of them.
	exactRows, minDepth = 4096, 256
)
