package tracker

import (
	"time"

	"github.com/trackerd/trackerd/stream"
)

// maxKafkaWait is how long a new desk's feeds wait for its first batch from Kafka.
const maxKafkaWait = time.Minute

// Polling returns a channel that is closed once a desk with feeds can take
// their batches. A closed window is never reopened, so a new desk that also
// reads Kafka first takes that backlog through the windows of its own time.
func (t *Tracker) Polling() <-chan struct{} { return t.polling }

func (t *Tracker) feedsWait() bool { return t.feeds > 0 && t.wall == nil }

// beforeFeeds makes a batch part of the catch-up that the feeds wait for. The
// last one closes every window but the latest, which is for their first poll.
func (t *Tracker) beforeFeeds(b stream.Batch) stream.Batch {
	b.CatchUp, b.Clock = true, time.Time{}
	if !b.Behind {
		b.Clock = t.LastEnd(time.Now()).Add(-t.Hop)
	}
	return b
}

func (t *Tracker) startWall() {
	t.wall = newWallClock(t.Settings, t.feeds)
	t.status.WallClock = true
	close(t.polling)
}
