package notify

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
)

const (
	longestThreadName = 60
	endedLines        = 3 // which leaves the room to what is still news
)

// A digest is a briefing as one chat message, with a line for each thread.
type digest struct {
	newsroom.Briefing
	zone  *time.Location
	page  string
	lines int // the most in a section
}

// composeBriefing makes a request of as much of a briefing as fits in one message.
func (h Hook) composeBriefing(b newsroom.Briefing) request {
	for d := (digest{b, h.Briefing.location(), strings.TrimRight(h.Page, "/"), newsroom.BriefingItems}); ; d.lines-- {
		var r request
		var fits bool
		r.target, _ = webURL(string(h.URL))
		r.body, fits = h.Preset.service().chat(h, r.target, d)
		if fits || d.lines == 0 {
			return r
		}
	}
}

func (d digest) title() string {
	if d.End.IsZero() {
		return "Briefing"
	}
	const layout = "Mon 2 Jan 15:04"
	return "Briefing, " + d.Since.In(d.zone).Format(layout) + " to " + d.End.In(d.zone).Format(layout+" MST")
}

func (d digest) body(m markup) string {
	var lines []string
	d.Ended.Items, d.Ended.More = cutItems(d.Ended.Items, endedLines)
	for _, section := range d.Sections() {
		if len(section.Items) == 0 {
			continue
		}
		lines = append(lines, "", m.bold(section.Title))
		shown, more := cutItems(section.Items, d.lines)
		for _, item := range shown {
			lines = append(lines, "• "+d.line(m, item))
		}
		if more+section.More > 0 {
			lines = append(lines, fmt.Sprintf("and %d more", more+section.More))
		}
	}
	switch {
	case !d.End.After(d.Since):
		lines = []string{"No window has closed, so there is nothing to tell. Check the feeds."}
	case lines == nil:
		lines = []string{"Nothing broke, developed or ended."}
	}
	if whole := d.destination(); whole != "" {
		lines = append(lines, "", m.link("The whole briefing", whole))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func cutItems(items []newsroom.Item, most int) (kept []newsroom.Item, more int) {
	kept = items[:min(len(items), most)]
	return kept, len(items) - len(kept)
}

func (d digest) line(m markup, item newsroom.Item) string {
	lead := item.Stories[0]
	text := clip(cmp.Or(lead.Headline, lead.Label), longestHeadline)
	if item.Name != "" {
		text = clip(item.Name, longestThreadName) + ": " + text
	}
	source := citation{source: clip(cmp.Or(lead.Publisher, "its source"), longestSource), address: address(lead.URL)}
	line := m.escape(text) + " – " + source.link(m)
	if lead.Publishers > 1 {
		line += fmt.Sprintf(" and %d more", lead.Publishers-1)
	}
	return line
}

func (d digest) text(m markup) string { return m.bold(m.escape(d.title())) + "\n\n" + d.body(m) }

func (d digest) destination() string {
	if d.page == "" || d.End.IsZero() {
		return ""
	}
	period := url.Values{"since": {d.Since.UTC().Format(time.RFC3339)}, "at": {d.End.UTC().Format(time.RFC3339)}}
	return address(d.page + "/briefing?" + period.Encode())
}
