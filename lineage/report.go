package lineage

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/trackerd/trackerd/window"
)

// These limits keep an event under 64 KiB, even if JSON doubles every byte.
const (
	sampleSize   = 5
	maxTextBytes = 400
	maxURLBytes  = 1500
	maxTags      = 32
)

// describe returns a report of a topic as it stands. Its headline and sample
// are taken from the news, as far as there is any.
func (s *step) describe(r *revision, news []*window.Item) *Report {
	report := &Report{
		Label: clip(r.Label), Terms: clipAll(window.Words(leading(r.Terms))), Lang: r.Lang, Tags: r.Tags[:min(len(r.Tags), maxTags)],
		Articles: len(r.Items), Publishers: r.Publishers, Earliest: r.First.Citation,
	}
	s.nameRelatives(report, r.Topic)
	for _, it := range sample(r.cluster.Headlines, news) {
		report.Sample = append(report.Sample, cite(it))
	}
	report.Headline = report.Sample[0].Title
	return report
}

// nameRelatives gives a report its topic's counterparts and thread.
func (s *step) nameRelatives(report *Report, t *Topic) {
	report.Counterparts = s.CounterpartsOf(t)
	report.Close = s.closeCounterparts(t)
	if thread := s.ThreadOf(t); thread != nil {
		report.Thread, report.ThreadName = thread.ID, ""
		if thread.Stories > 1 {
			report.ThreadName = clip(thread.nameIn(t.Lang))
		}
	}
}

// sample returns the first few of the ranked items, preferring the news, and
// one from each publisher.
func sample(ranked, news []*window.Item) (chosen []*window.Item) {
	isNews := make(map[uint64]bool, len(news))
	for _, it := range news {
		isNews[it.Original()] = true
	}
	// The second pass fills the sample with whatever is left.
	for _, strict := range [...]bool{true, false} {
		for _, it := range ranked {
			if len(chosen) == sampleSize {
				return chosen
			}
			repeats := func(other *window.Item) bool { return other == it || strict && other.Publisher == it.Publisher }
			if !slices.ContainsFunc(chosen, repeats) && (!strict || news == nil || isNews[it.Original()]) {
				chosen = append(chosen, it)
			}
		}
	}
	return chosen
}

// cite points to an article, within the limits of an event.
func cite(it *window.Item) Citation {
	c := Citation{ID: clip(it.ID), Published: it.Published, Title: clip(it.Headline()), Source: clip(it.Source)}
	if len(it.URL) <= maxURLBytes && !strings.ContainsFunc(it.URL, unicode.IsControl) {
		c.URL = it.URL
	}
	return c
}

// clip bounds a text, and blanks the control characters that JSON would swell.
func clip(text string) string {
	text = strings.Map(func(r rune) rune { return max(r, ' ') }, text)
	if len(text) <= maxTextBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxTextBytes], "") + "…"
}

func clipAll(texts []string) []string {
	for i, text := range texts {
		texts[i] = clip(text)
	}
	return texts
}

// formatDuration writes a duration as people would: 6 h, 45 min.
func formatDuration(d time.Duration) string {
	switch {
	case d >= 72*time.Hour:
		return fmt.Sprintf("%.0f days", d.Hours()/24)
	case d >= 2*time.Hour:
		return fmt.Sprintf("%.0f h", d.Hours())
	case d >= 2*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.0f s", d.Seconds())
}
