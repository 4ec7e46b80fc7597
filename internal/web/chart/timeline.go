package chart

import (
	"slices"
	"strings"
)

const (
	barsHeight = 130
	laneHeight = 19
	mostLanes  = 5
)

// A Timeline is a bar chart under flags that say what happened when.
type Timeline struct {
	Bars  string
	Peak  int     // the count of the tallest bar
	Top   float64 // where that bar ends
	Base  float64 // where the bars stand
	Flags []Flag
}

// Height returns the height of the tallest bar.
func (t Timeline) Height() float64 { return t.Base - t.Top }

// A Flag marks a moment with a word, or with the terms gained and lost.
type Flag struct {
	X            float64
	Word         string
	Gained, Lost []string

	// Set by the layout.
	Y        float64
	Leftward bool // its text ends at X, for lack of room after it
}

// NewTimeline lays out counts in equal bins, and as many of the flags as fit
// without touching. Flags that come first have the first claim.
func NewTimeline(counts []int, flags []Flag, screen Screen) Timeline {
	type stretch struct{ from, to float64 }
	var t Timeline
	var lanes [mostLanes][]stretch
	for _, f := range flags {
		text := strings.Join(slices.Concat([]string{f.Word}, f.Gained, f.Lost), " +")
		width := 100 * (textWidth(text, 12) + 24) / float64(screen)
		s := stretch{f.X, f.X + width}
		f.Leftward = s.to > 100
		if f.Leftward {
			s = stretch{f.X - width, f.X}
		}
		if s.from < 0 {
			continue
		}
		for i, lane := range lanes {
			if !slices.ContainsFunc(lane, func(o stretch) bool { return s.from <= o.to && o.from <= s.to }) {
				lanes[i] = append(lane, s)
				f.Y = float64(i+1) * laneHeight
				t.Top = max(t.Top, f.Y)
				t.Flags = append(t.Flags, f)
				break
			}
		}
	}
	t.Top += laneHeight + 6
	t.Base = t.Top + barsHeight
	t.Peak = max(1, slices.Max(counts))

	var p path
	width := 100 / float64(len(counts))
	for i, n := range counts {
		if n > 0 {
			left, right := (float64(i)+0.1)*width, (float64(i)+0.9)*width
			y := t.Base - barsHeight*float64(n)/float64(t.Peak)
			p.to('M', left, t.Base)
			p.to('L', left, y)
			p.to('L', right, y)
			p.to('L', right, t.Base)
		}
	}
	t.Bars = string(p)
	return t
}
