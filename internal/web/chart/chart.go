// Package chart lays out the page's drawings. It returns only geometry: the
// templates write the SVG, and so escape every word in it.
//
// A chart over time stretches to its container. Its x runs from 0 to 100, as a
// percentage of the width, and its y is in pixels, so text keeps its shape.
package chart

import (
	"math"
	"strconv"
	"time"
	"unicode/utf8"
)

// A Screen is a width, in pixels, at which labels are fitted.
type Screen float64

// A page holds the labels for both screens, and its style sheet shows one set.
const (
	Wide   Screen = 1100
	Narrow Screen = 360
)

// A Period is the time that a chart covers.
type Period struct{ From, To time.Time }

// X returns the place of a moment.
func (p Period) X(t time.Time) float64 {
	return round(100 * float64(t.Sub(p.From)) / float64(p.To.Sub(p.From)))
}

// A Tick is a labelled moment on the time axis.
type Tick struct {
	X     float64
	Label string
	Day   bool // it falls on midnight
}

// An Axis has ticks for each screen.
type Axis struct{ Wide, Narrow []Tick }

// Axis returns round moments of the zone's calendar.
func (p Period) Axis(zone *time.Location) Axis { return Axis{p.ticks(zone, 10), p.ticks(zone, 4)} }

func (p Period) ticks(zone *time.Location, most int) []Tick {
	const day = 24 * 60
	minutes := int(p.To.Sub(p.From).Minutes())
	step := (minutes/(most*day) + 1) * day
	for _, round := range []int{1, 5, 15, 30, 60, 3 * 60, 6 * 60, 12 * 60, day, 2 * day, 4 * day, 7 * day, 14 * day} {
		if minutes <= most*round {
			step = round
			break
		}
	}
	var ticks []Tick
	margin := 30 / float64(most) // a label at either edge would be cut
	year, month, date := p.From.In(zone).Date()
	for minute := 0; ; minute += step {
		t := time.Date(year, month, date, 0, minute, 0, 0, zone)
		switch x := p.X(t); {
		case x > 100-margin:
			return ticks
		case x < margin:
		case minute%day == 0:
			ticks = append(ticks, Tick{x, t.Format("Mon 2 Jan"), true})
		default:
			ticks = append(ticks, Tick{x, t.Format("15:04"), false})
		}
	}
}

// Spark returns the outline of counts as an area, in a box of 100 by 24. Quiet
// topics stay low, so that one article does not look like a peak.
func Spark(counts []int) string {
	values := smooth(counts, 0.8)
	top := 2.5
	for _, v := range values {
		top = max(top, v)
	}
	var p path
	p.to('M', 0, 24)
	for i, v := range values {
		p.to('L', spread(i, len(values)), 24-23*v/top)
	}
	p.to('L', 100, 24)
	return string(p)
}

// smooth blurs counts with a Gaussian of the given width, in bins.
func smooth(counts []int, width float64) []float64 {
	reach := int(math.Ceil(3 * width))
	weights := make([]float64, reach+1)
	for d := range weights {
		weights[d] = math.Exp(-float64(d*d) / (2 * width * width))
	}
	values := make([]float64, len(counts))
	for i := range values {
		var sum, total float64
		for j := max(0, i-reach); j <= min(len(counts)-1, i+reach); j++ {
			weight := weights[max(i-j, j-i)]
			sum += weight * float64(counts[j])
			total += weight
		}
		values[i] = sum / total
	}
	return values
}

// spread returns the x of the i-th of n points that span the whole width.
func spread(i, n int) float64 { return 100 * float64(i) / float64(max(1, n-1)) }

// textWidth estimates a label's width in pixels. The font is the reader's own.
func textWidth(text string, size float64) float64 {
	width := 0.0
	for _, r := range text {
		width += 0.58 * size
		if utf8.RuneLen(r) > 2 { // East Asian scripts are square
			width += 0.42 * size
		}
	}
	return width
}

func round(v float64) float64 { return math.Round(100*v) / 100 }

// A path is SVG path data.
type path []byte

func (p *path) to(command byte, x, y float64) {
	*p = strconv.AppendFloat(append(*p, command), round(x), 'f', -1, 64)
	*p = strconv.AppendFloat(append(*p, ' '), math.Round(10*y)/10, 'f', -1, 64)
}
