package chart

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	stackHeight = 200 // of the template's viewBox
	captionSize = 11.5
)

// A Series is a topic's counts in equal bins.
type Series struct {
	Label  string
	Counts []int
}

// A Band is one series in a stream graph.
type Band struct {
	Path         string
	Wide, Narrow Caption
}

// A Caption is as many of a label's terms as fit inside its band, by its centre.
type Caption struct {
	Lines  []string // none, one or two
	X, Y   float64
	Beside bool // it overhangs its band, and ends at X
}

// Stack stacks series of one length, given largest first, into a stream
// graph. The bands are in the order of the series.
func Stack(series []Series) []Band {
	if len(series) == 0 {
		return nil
	}
	// The largest go in the middle, where they bend the others least.
	var order []int
	values := make([][]float64, len(series))
	for i, s := range series {
		values[i] = smooth(s.Counts, float64(len(s.Counts))/45)
		order = slices.Insert(order, i%2*len(order), i)
	}
	edges := make([][]float64, len(series)+1)
	for k := range edges {
		edges[k] = make([]float64, len(values[0]))
	}
	totals := make([]float64, len(values[0]))
	for _, v := range values {
		for x := range totals {
			totals[x] += v[x]
		}
	}
	full := fullHeight(totals)
	for x, total := range totals {
		scale := (stackHeight - 8) / math.Pow(math.Pow(full, 4)+math.Pow(total, 4), 0.25) // the larger, without a corner
		edges[0][x] = (stackHeight - scale*total) / 2
		for k, i := range order {
			edges[k+1][x] = edges[k][x] + scale*values[i][x]
		}
	}
	bands := make([]Band, len(series))
	for k, i := range order {
		top, bottom := edges[k], edges[k+1]
		bands[i] = Band{outline(top, bottom), caption(series[i].Label, top, bottom, Wide), caption(series[i].Label, top, bottom, Narrow)}
	}
	for i := range bands {
		for j := range bands {
			bands[j].Wide.giveWay(bands[i].Wide, i < j, Wide)
			bands[j].Narrow.giveWay(bands[i].Narrow, i < j, Narrow)
		}
	}
	return bands
}

// fullHeight returns the total that fills the graph's height. A brief peak is
// squeezed by up to half, or a breaking story would flatten the days before it.
func fullHeight(totals []float64) float64 {
	const least = 2 // or a single article would fill it
	sorted := slices.Sorted(slices.Values(totals))
	usual, peak := sorted[len(sorted)*9/10], sorted[len(sorted)-1]
	return max(least, peak/2, min(peak, 1.5*usual))
}

func outline(top, bottom []float64) string {
	var p path
	p.to('M', 0, bottom[0])
	for x, y := range top {
		p.to('L', spread(x, len(top)), y)
	}
	for x, y := range slices.Backward(bottom) {
		p.to('L', spread(x, len(top)), y)
	}
	return string(p)
}

// caption drops a label's last terms, and then its last words, until it fits in a
// band on one line or two. A breaking story's band is tall but too brief even for
// that, so its first term ends at the graph's edge and overhangs its neighbours.
func caption(label string, top, bottom []float64, screen Screen) Caption {
	var wordings [][]string
	terms := strings.Split(label, ", ")
	for n := len(terms); n > 1; n-- {
		wordings = append(wordings, []string{strings.Join(terms[:n], ", ")})
	}
	words := strings.Fields(terms[0])
	for n := len(words); n > 0; n-- {
		if n < len(words) && !endsPhrase(words[n-1], words[n]) {
			continue
		}
		wordings = append(wordings, []string{strings.Join(words[:n], " ")})
		if half := n / 2; half > 0 {
			wordings = append(wordings, []string{strings.Join(words[:half], " "), strings.Join(words[half:n], " ")})
		}
	}
	for _, lines := range wordings {
		if c := fit(lines, top, bottom, screen); c.Lines != nil {
			return c
		}
	}
	peak := 0
	for x := range top {
		if bottom[x]-top[x] > bottom[peak]-top[peak] {
			peak = x
		}
	}
	if peak < len(top)*9/10 || bottom[peak]-top[peak] < stackHeight/6 {
		return Caption{}
	}
	return Caption{Lines: terms[:1], X: 100, Y: round((top[peak] + bottom[peak]) / 2), Beside: true}
}

// endsPhrase reports whether a label may be cut between two words: not inside
// a name, and not after a word such as "of" or "bank's".
func endsPhrase(word, next string) bool {
	isCapitalized := func(word string) bool { return strings.IndexFunc(word, unicode.IsUpper) == 0 }
	switch {
	case strings.ContainsAny(word, "'’"):
		return false
	case isCapitalized(word):
		return !isCapitalized(next)
	}
	return utf8.RuneCountInString(word) > 3
}

// width returns the share of the graph's width that a caption takes, in per cent.
func (c Caption) width(screen Screen) float64 {
	return 100 * max(textWidth(c.Lines[0], captionSize), textWidth(c.Lines[len(c.Lines)-1], captionSize)) / float64(screen)
}

func (c Caption) centre(screen Screen) float64 {
	if c.Beside {
		return c.X - c.width(screen)/2
	}
	return c.X
}

// giveWay removes a caption that another, beside its band, would be written over.
// Of two such, the larger band's stays.
func (c *Caption) giveWay(other Caption, otherIsLarger bool, screen Screen) {
	if c.Lines == nil || !other.Beside || c.Beside && !otherIsLarger {
		return
	}
	across := math.Abs(c.centre(screen)-other.centre(screen)) < (c.width(screen)+other.width(screen))/2
	if across && math.Abs(c.Y-other.Y) < float64(len(c.Lines)+1)*(captionSize+2)/2 {
		*c = Caption{}
	}
}

// fit puts lines in the roomiest level stretch of a band, if any is roomy enough.
func fit(lines []string, top, bottom []float64, screen Screen) (best Caption) {
	width := 0.8 * max(textWidth(lines[0], captionSize), textWidth(lines[len(lines)-1], captionSize)) // its ends may graze an edge
	span, room := int(width/float64(screen)*float64(len(top)))+1, float64(len(lines))*(captionSize+2)
	for x := span/8 + 1; x+span+span/8+1 < len(top); x++ {
		if high, low := slices.Max(top[x:x+span+1]), slices.Min(bottom[x:x+span+1]); low-high > room {
			room, best = low-high, Caption{Lines: lines, X: round(spread(2*x+span, len(top)) / 2), Y: round((high + low) / 2)}
		}
	}
	return best
}
