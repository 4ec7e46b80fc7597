package web

import (
	"testing"
	"time"

	"github.com/trackerd/trackerd/stream"
)

func TestAFeedOverItsLimitIsShownForADay(t *testing.T) {
	state := stream.FeedState{LastSuccess: start.Add(time.Hour), Dropped: 12, LastDropped: start}
	equal(t, "state", newFeedHealth(state).State, "flooding")
	contains(t, newFeedHealth(state).Error, "12 have been dropped")
	state.LastSuccess = start.Add(25 * time.Hour)
	equal(t, "state", newFeedHealth(state).State, "ok")
}
