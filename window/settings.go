package window

import (
	"time"

	"github.com/trackerd/trackerd/window/island"
)

// A Method is a way to cluster articles.
type Method string

// The methods that a stream can run.
const (
	Stories Method = "stories" // islands sharpened into stories
	Islands Method = "islands" // the paper's method
)

// Settings say how time is sliced and how a slice is clustered.
type Settings struct {
	Length time.Duration
	Hop    time.Duration
	Method Method

	// Variant, Ts and Depth apply to Islands. Ts is a count of articles, or
	// their share when it lies between 0 and 1.
	Variant island.Variant
	Ts      float64
	Depth   int

	// Pretokenized takes the whitespace-separated words as the terms.
	Pretokenized bool
}

// Defaults returns the settings that need no tuning.
func Defaults() Settings {
	return Settings{Length: 24 * time.Hour, Hop: 5 * time.Minute, Method: Stories, Variant: island.L, Ts: 0.05, Depth: 1}
}

// EndAfter returns the first window end later than t. Ends are multiples of
// the hop from the Unix epoch.
func (s Settings) EndAfter(t time.Time) time.Time {
	// Truncate counts from year 1, so shift by the epoch's place in a hop.
	epoch := time.Unix(0, 0)
	phase := epoch.Sub(epoch.Truncate(s.Hop))
	return t.Add(-phase).Truncate(s.Hop).Add(phase + s.Hop).UTC()
}
