package summary

import "time"

// These are the tuned numbers. docs/method.md has their results together; none
// was measured on its own.

// What is read.
const (
	latestArticles   = 12  // of a story, and as many again from the earlier ones
	openingSentences = 3   // of each article
	openingBytes     = 500 // no further sentence is read after so many
	termLetters      = 5   // a term is so many of a word's first letters
	longestDateline  = 64  // in bytes
)

// The form of a sentence.
const (
	// A sentence outside these bounds says too little, or is too long to skim.
	fewestWords, mostLetters = 8, 240
	// It may have so many words of boilerplate, such as "said on Tuesday".
	mostBoilerplate = 4
	// One of more words than this is often a subheading that has run into the text.
	longSentence = 22
)

// What a sentence must add.
const (
	mostSentences = 3 // in a summary
	// It must have so many terms of the headline, or that most publishers use.
	fewestOnTopic = 2
	// This share of its terms must be the headline's, or another publisher's too.
	leastSharedShare = 0.4
	// It must bring so many terms that have not been said, and this share of its own.
	fewestNew, leastNewShare = 4, 0.5
	// It may have so many of the terms that earlier sentences brought.
	mostRepeated = 2
	// A sentence after the first must bring so many terms that another publisher uses too.
	fewestConfirmed = 2
	// It must not be older than the first by more than this, or it may be out of date.
	mostEarlier = 4 * time.Hour
	// Unless it opens its article, one of its first so many terms must have been said.
	subjectTerms = 2
)

// A sentence's score.
const (
	// An article counts half once it is this much older than the newest.
	halfLife = 12 * time.Hour
	// A sentence counts this much for each that stands before it in its article,
	// and for each in the summary from the same publisher.
	laterSentence, samePublisher = 0.75, 0.6
)
