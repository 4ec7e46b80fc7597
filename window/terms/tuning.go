package terms

import "time"

// These are the package's tuned numbers. docs/method.md has the scores of each
// group together. Only a number with a figure beside it was measured on its own.

// Boilerplate.
const (
	// Boilerplate is sought in so many words at the start of an article, and at its end.
	headWords, tailWords = 48, 16
	// Every triple loses a point once in so many of its publisher's articles.
	decayEvery = 8
	// The score that makes a triple boilerplate rises with the publisher's history.
	// So a new feed is clean at once, and an old one's run of articles on one
	// story is not taken for boilerplate.
	newPublisherScore, oldPublisherScore = 3, 16
	// Scores stop here, so that a footer which has been dropped is soon forgotten.
	maxScore = 32
	// An article is a re-post, and is not learned from, if this share of its first
	// triples is known.
	repostWords, repostPercent = 16, 75
	// So many of a publisher's articles are learned before any of them is
	// cleaned, so that its very first ones are cleaned too.
	learnAhead = 64
	// What was learned of a publisher is kept for this long after its last article.
	boilerplateLasts = 30 * 24 * time.Hour
)

// Copies have the same title of at least so many words, or the same first words of body.
const copyTitleWords, copyOpeningWords = 7, 24

// A Background remembers about so many windows. With 3 and with 20, the F1 of a
// day's stories is within 0.001 of the same.
const backgroundWindows = 8

// Phrases and spellings.
const (
	sampleSize       = 16 // the uses of a term that decide its wording
	phraseWords      = 5  // the most in a phrase
	phrasePercent    = 60 // of a term's uses, those that must share its phrase
	midSentenceVotes = 3  // the extra votes of a spelling in the middle of a sentence
)

// Labels.
const (
	labelParts   = 3 // the most phrases in a label
	labelWords   = 5 // it takes no further phrase once it has so many words
	labelTerms   = 5 // the same for a label of keywords, in terms
	longestLabel = 8 // in words
	groupWords   = 4 // the most words in a noun group
	longestPart  = 6 // the most words in a phrase of several groups
	seedTerms    = 5 // a phrase grows from one of so many leading terms
	seedUses     = 4 // and from one of so many of its uses
	usageSample  = 8 // so many uses tell whether a term is a name or a noun

	// A term may end a phrase if it does so in one of this many uses.
	headShare = 5
	// A phrase scores 1/(rank+rankOffset) for each leading term, counted from 0,
	// less otherWordCost for each other word that has a meaning.
	rankOffset, otherWordCost = 3, 0.06
	// It loses this share of its score, divided by one more than its uses.
	singleUsePenalty = 0.3
	// It keeps this share if its capitals may be those of a title, if it may not
	// be in its base form, and if its preposition may belong to a verb.
	titleCaseTrust, inflectedTrust, loosePreposition = 0.5, 0.45, 0.5
	// A title is in title case if it has more than this many capitals for each term without.
	titleCapitals = 5
	// A phrase after the first needs this score.
	minPhraseScore = 0.07
)

// Headlines.
const (
	// A title scores 1/(rank+headlineRankOffset) for each leading term, counted from 1.
	headlineRankOffset = 4
	// That is divided by its number of terms plus headlineLengthOffset. It gains
	// nothing by having fewer than shortHeadline.
	headlineLengthOffset, shortHeadline = 8, 6
	// An article with no title is shown by so many words of its body.
	untitledHeadlineWords = 20
)

// Relevance: the chance that a text is about a name, given one mention of it.
// News puts its subject first.
const (
	// In the title, from its first word to its last.
	titleStart, titleEnd = 0.9, 0.75
	// In the body it starts at bodyStart, and has halved after halfChanceAt words.
	// It stops at bodyFloor, so a long text that keeps using a name is about it.
	bodyStart, halfChanceAt, bodyFloor = 0.55, 25.0, 0.1
	// The share of that chance which is left if the name may be a plain word.
	plainWordTrust = 0.3
	// So many words stand for the title of a text that has none.
	untitledWords = 12
)
