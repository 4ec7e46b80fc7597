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
// are articles published since the given time, as far as there are any.
func describe(t *current, since time.Time) *Report {
	t.Describe()
	r := &Report{
		Label: clip(t.Label), Lang: t.Lang, Tags: t.Tags[:min(len(t.Tags), maxTags)],
		Articles: len(t.Items), Publishers: t.Publishers, Earliest: Cite(t.Items[0]),
	}
	for _, term := range t.Terms[:min(len(t.Terms), reportedTerms)] {
		r.Terms = append(r.Terms, clip(term.Word))
	}
	var sample []*window.Item
	for _, choosy := range [...]bool{true, false} {
		for _, it := range t.Ranked {
			repeats := func(other *window.Item) bool { return other == it || choosy && other.SourceKey() == it.SourceKey() }
			if len(sample) < sampleSize && !slices.ContainsFunc(sample, repeats) && (!choosy || !it.Published.Before(since)) {
				sample, r.Sample = append(sample, it), append(r.Sample, Cite(it))
			}
		}
	}
	r.Headline = r.Sample[0].Title
	return r
}

// Cite points to an article, within the limits of an event.
func Cite(it *window.Item) Citation {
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

func (w *step) spellEvidence(e *Evidence) string {
	if w.quorum.newswire {
		return fmt.Sprintf("%d articles in %s", e.Articles, spell(w.End.Sub(e.Since)))
	}
	return fmt.Sprintf("%d articles from %d publishers in %s", e.Articles, e.Publishers, spell(w.End.Sub(e.Since)))
}

// spell writes a duration as people would: 6 h, 45 min.
func spell(d time.Duration) string {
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
