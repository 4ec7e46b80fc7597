package lineage

import (
	"math"
	"time"

	"github.com/trackerd/trackerd/window"
)

// These are the lineage's tuned numbers. docs/method.md gives the rules that
// they are part of, and the data that they were scored on. Each figure
// here comes from changing that number alone, on the three labelled days of RSS.

// Which topic a cluster is. The scores hardly move without the first two rules,
// which keep an id, and so a reader's link, with the happening that it named.
const (
	// Until a topic has had an alert, its core is this many of its oldest articles.
	coreArticles = 5
	// A story has dwindled once it has less than one part in so many of its peak.
	dwindledParts = 3
	// A new topic has a parent if it took this many articles from it.
	parentArticles = 2
	// A topic remembers this many links beside its current ones.
	formerLinks = 128
)

// The quorum, by how many publishers the window has in a language.
const (
	// With no more than so many, the desk is a newswire, and needs so many articles.
	newswirePublishers, newswireQuorum = 3, 4
	// With fewer than so many, it needs so many publishers.
	smallDeskPublishers, smallDeskQuorum = 25, 3
	// Any other needs this many publishers. At 3, 4 and 5 there were 293, 159 and
	// 92 alerts, of which 84%, 91% and 91% were a news story's first.
	usualQuorum = 4
	// It needs one more from this many on, and one more at each doubling.
	largeDeskPublishers = 250
)

// Surges.
const (
	// The log chance that a surge must be under. It is low, since a known topic
	// is tested at every arrival. At -6, -9 and -12, there was a prompt alert for
	// 56, 55 and 54 of 70 developments.
	surgeLogP = -9
	// A topic's rate is compared with its past over this many window lengths.
	pastWindows = 7
)

// Shifts in a topic's terms.
const (
	// A term is gained when it enters the first leadingTerms from outside the first
	// reportedTerms, and lost the other way round. Swaps in between are noise.
	leadingTerms, reportedTerms = 5, 10
	// A shift takes this many gained terms.
	gainedTerms = 2
	// One part in so many of the topic's articles must be newer than its last shift.
	shiftParts = 3
)

// Threads. Their B-cubed F1 against the running subjects is 0.748.
const (
	// A thread keeps this many of its heaviest terms. F1 is 0.743 at 20, and 0.748 at 48.
	profileTerms = 32
	// Two threads are one at this likeness. With less, a country's news runs
	// together, and with more, a war falls apart: F1 is 0.737 at 0.28, and 0.731 at 0.36.
	sameThread = 0.32
	// Once the smaller one has smallThread articles, that bar rises with this
	// power of its size, so that two established threads seldom merge.
	// F1 is 0.733 at a power of 0, and 0.725 at 0.2.
	smallThread, sizePower = 3, 0.1
	// A thread's weights are multiplied by this each day, and so halve in four.
	// F1 is 0.741 at 0.6, and 0.726 at 0.95.
	dailyFade = 0.84
	// A story is added to its thread again when one part in so many of it is new.
	// F1 is 0.753 at 2, and 0.743 if that is done at every arrival.
	threadUpdateParts = 4
)

// Threads' names. No check scores these.
const (
	// A name is the first few of the phrases that a thread keeps.
	namePhrases, keptPhrases = 3, 12
	// A story's nth phrase, from 0, weighs 1/(n+phraseRankOffset).
	phraseRankOffset = 4
	// A phrase with a capital weighs this many times more, since a subject is best known by its names.
	properNameWeight = 2
	// Words that share this many first letters count as one, as "Russia" and "Russian".
	sameWordLetters = 5
	// A thread is named in another of its languages once that has this many times the articles.
	renameAt = 2
)

// Tags.
const (
	// Relevant is the relevance at which an article carries a tag: the name is
	// in its title, opens its body, or comes back in it.
	Relevant = 0.5
	// A topic carries a tag at this mean relevance. One article in three cannot
	// reach it, and neither can a late mention in each.
	relevantTopic = 0.34
)

// durations follow the window's length. The hours are for a window of a day.
type durations struct {
	fresh      time.Duration // 6 h: a new story's reports come within this
	atOnce     time.Duration // 1 h: a quorum so soon after a watchlist's alert raises no second one
	surge      time.Duration // 3 h: a surge is measured over this
	cooldown   time.Duration // 6 h: a topic does not surge so soon after an alert
	mergeDelay time.Duration // 1 h: islands must stay merged this long, since they part and join often
	fade       time.Duration // 6 h: a topic that is missing this long has faded
	memory     time.Duration // a missing topic is forgotten after this: a day for a story, a week for an island
	day        time.Duration // threads fade once in this: a window, and at least a real day
}

func newDurations(s window.Settings) durations {
	const (
		islandDays = 7
		longestDay = math.MaxInt64 / islandDays // so that memory does not overflow
	)
	part := func(n time.Duration) time.Duration { return max(s.Length/n, s.Hop) }
	d := durations{fresh: part(4), atOnce: part(4) / 6, surge: part(8), cooldown: part(4), fade: part(4)}
	d.day = min(max(s.Length, 24*time.Hour), longestDay)
	if s.Method == window.Stories {
		d.memory = d.day // a story can return only by its articles
		return d
	}
	d.memory = islandDays * d.day
	if s.Hop < s.Length {
		d.mergeDelay = s.Length / 24
	}
	return d
}
