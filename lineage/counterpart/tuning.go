package counterpart

// These are the method's tuned numbers. docs/method.md says what they were scored on.
// They find 51 of 58 stories in two languages, and 97 of their 104 matches are
// right. Each figure below comes from changing one number, or one pair, alone.

// The bars that a likeness must pass.
const (
	// Two stories become counterparts at one, and stay so down to the other. With
	// both 0.03 lower, 53 are found and 87% are right; 0.03 higher, 47 and 97%.
	LinkAt, UnlinkAt = 0.17, 0.15
	// Below this, two happenings of one running subject now and then pass for one.
	CloseAt = 0.22
	// A story takes another's place only if it is this many times as alike, so
	// that two near equals do not swap at every arrival. The scores are the same at 1.
	DisplaceAt = 1.15
	// Counterparts of counterparts need only this. It keeps a chain of matches from
	// joining unrelated stories, and skipping one's alert. The scores are the same at 0.
	IndirectAt = 0.05
)

// A story's profile.
const (
	// The first terms of each article that count.
	articleTerms = 40
	// A larger story is sampled down to about so many articles.
	sampledArticles = 64
	// It keeps the terms that most of its reports have, and at least this share, so
	// that a story which moves on loses its match. At a share of 0, 52 are found.
	storyTerms, leastShare = 80, 0.1
)

// A term's keys: its first letters, long and short, and its first consonants.
const (
	longLetters, longWeight         = 5, 1.0
	shortLetters, shortWeight       = 4, 1.3
	skeletonLetters, skeletonWeight = 3, 0.7
	// A number has one key, so that weighs more.
	numberWeight = 1.7
)

// Likeness.
const (
	// The weight that is left to a sound which the other language never has. It
	// could not have matched, but a story that is all such sounds tells little.
	// At 1, only 37 are found.
	untranslated = 0.3
	// The share that the best shared term loses, since a name alone is not a happening.
	// At 0, 52 are found and 79% are right.
	oneTermDiscount = 0.45
	// What a story of one report would lose. One of n loses an nth of that.
	// At 0, 53 are found and 79% are right.
	smallStory = 0.5
	// Stories that are this share of a window apart count half. With no regard to
	// time, 51 are found, and 9 matches are wrong instead of 7.
	halfApart = 0.6
	// Rates are taken as if among this many more articles, so that the terms of
	// a language's only story do not look common.
	unseenArticles = 50
)

// The search for a story's nearest in one language.
const (
	commonSound  = 32 // a sound that more stories have is passed over
	triedStories = 3  // how many it returns
)
