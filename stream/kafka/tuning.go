package kafka

import "time"

// Talking to the cluster.
const (
	requestTimeout = 30 * time.Second
	pollInterval   = 200 * time.Millisecond // between rounds, when there is no more to fetch
	maxBackoff     = 5 * time.Second        // between attempts after a failure
	remindEvery    = time.Minute            // a problem that lasts is logged this often

	// These bound one broker's reply, and so what is held in memory.
	maxPartitionBytes = 1 << 20
	maxReplyBytes     = 8 << 20

	mirrorEvery   = 5 * time.Second // offsets are copied to the consumer group this often
	mirrorTimeout = 2 * time.Second // short, since the last copy delays a stop
)

// Moving a desk's clock.
const (
	// day is how old a date must be to count as history, unless the window is
	// longer. A jump of the wall clock by more than a day is not believed at once.
	day = 24 * time.Hour

	// jumpWait is how long such a jump waits for a record to confirm it.
	jumpWait = 15 * time.Minute

	// maxStep is how far one record can move a busy desk's clock with no other to confirm it.
	maxStep = time.Hour

	// confirmations is how many records it takes to move the clock further. Fewer
	// than that may be misdated without harm.
	confirmations = 3

	// newestKept is how many dates a partition keeps: those that confirm a step,
	// and two before them, which show how sparse the topic is. It is stored.
	newestKept = confirmations + 2

	// A load of history ends when its producer pauses for loadPause, or after loadLimit.
	loadPause = 2 * time.Second
	loadLimit = 30 * time.Second

	// After a downtime, news is too old to page anyone once it is a quarter of
	// the window old, and at least minStaleAge.
	minStaleAge = time.Minute
)
