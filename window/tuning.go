package window

// These are the numbers by which articles are read and clusters are shown. Those
// of the story method are in story/tuning.go, which says what the figures mean.

// Stories.
const (
	// The words of an article that are read. A story is told in its opening.
	// 100: batch 0.812. 1000: no change.
	storyWords = 300
	// A stem is cut to so many letters, which joins Israel and Israeli, and the
	// forms of a word in a language that has no stemmer.
	// 5: 19 bad alerts. Whole stems: batch 0.828.
	stemLetters = 6
	// How many of its terms a story lists.
	storyTerms = 10
	// A title counts half toward being the headline once it is this share of a
	// window older than the story's newest.
	headlineAging = 0.25
)

// Islands.
const (
	// The words of an article that are read. The cost is quadratic in them.
	islandWords = 5000
	// So many of an island's latest articles compete for its headline.
	islandHeadlines = 200
	// An idiom's links are inside phrases this many times as often as outside them.
	idiomRatio = 4
)
