package window

import (
	"time"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window/island"
	"github.com/trackerd/trackerd/window/terms"
)

// A Method is a way to cluster articles.
type Method string

// The methods that a stream can run.
const (
	Stories Method = "stories" // one happening each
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

// Effective returns the settings without those that a stream ignores, so that
// two which slice and cluster alike are equal.
func (s Settings) Effective() Settings {
	s.Depth = 1 // only the top islands go on as topics
	if s.Method == Stories {
		s.Variant, s.Ts = Defaults().Variant, Defaults().Ts
	}
	return s
}

// termOptions returns how much of each article the method needs.
func (s Settings) termOptions() terms.Options {
	if s.Method == Islands {
		return terms.Options{Words: islandWords, Pretokenized: s.Pretokenized}
	}
	return terms.Options{Words: storyWords, Numbers: true, Letters: stemLetters, Pretokenized: s.Pretokenized}
}

// EndAfter returns the first window end later than t. Ends are multiples of
// the hop from the Unix epoch.
func (s Settings) EndAfter(t time.Time) time.Time {
	// Truncate counts from year 1, so shift by the epoch's place in a hop.
	epoch := time.Unix(0, 0)
	phase := epoch.Sub(epoch.Truncate(s.Hop))
	return t.Add(-phase).Truncate(s.Hop).Add(phase + s.Hop).UTC()
}

// LastEnd returns the last window end at or before t.
func (s Settings) LastEnd(t time.Time) time.Time { return s.EndAfter(t).Add(-s.Hop) }

// FirstWindow returns the first end that may hold an article: the one that it
// names, or else the first after it became available.
func (s Settings) FirstWindow(a *stream.Article) time.Time {
	if a.FirstWindow.IsZero() {
		return s.EndAfter(a.Available())
	}
	return s.EndAfter(times.Later(a.Published, a.FirstWindow.Add(-1)))
}
