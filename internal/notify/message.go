package notify

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/lineage"
)

// These lengths, in characters, let an alert with no links fit any service's
// message even if every character needs escaping.
const (
	longestHeadline = 220
	longestWhy      = 280
	longestContext  = 160
	longestSource   = 40
	longestLink     = 1000 // a cut link leads nowhere, so a longer one is left out
)

// A markup is one service's way to write text. Its bold and link take text
// that is already escaped.
type markup struct {
	escape func(text string) string
	bold   func(text string) string
	link   func(text, address string) string
}

// plain is the markup of services that show text as it is.
func plain() markup {
	same := func(text string) string { return text }
	return markup{escape: same, bold: same, link: func(text, address string) string { return text + " " + address }}
}

// A draft is a message for people, before it is put in any service's markup.
type draft struct {
	events []lineage.Event // of topics
	links  int             // the most that an event may have
	page   string
}

func (d draft) title() string {
	if len(d.events) == 1 {
		return headline(d.events[0])
	}
	// The title is all that a locked phone shows, so it leads with the biggest story.
	lead := slices.MaxFunc(d.events, func(a, b lineage.Event) int { return a.Data.Publishers - b.Data.Publishers })
	return fmt.Sprintf("%d alerts: %s, and more", len(d.events), clip(lead.Data.Label, longestContext))
}

// body is what follows the title: for one event its articles with their
// headlines, and for a burst a short paragraph on each event.
func (d draft) body(m markup) string {
	var lines []string
	for _, e := range d.events {
		why := m.escape(clip(e.Data.Why, longestWhy))
		var links []string
		for _, c := range d.citations(e) {
			links = append(links, c.write(m, len(d.events) == 1))
		}
		if len(d.events) == 1 {
			lines = append(append(lines, why), links...)
		} else {
			lines = append(lines, "", m.bold(m.escape(headline(e))), why)
			if len(links) > 0 {
				lines = append(lines, strings.Join(links, " · "))
			}
		}
		footer := m.escape(footer(e))
		if address := d.topicPage(e); address != "" {
			footer += " · " + m.link("Open topic", address)
		}
		lines = append(lines, footer)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// text is the title and the body together.
func (d draft) text(m markup) string {
	return m.bold(m.escape(d.title())) + "\n" + d.body(m)
}

// destination is where a tap on the message should lead, if anywhere.
func (d draft) destination() string {
	if d.links == 0 {
		return ""
	}
	if len(d.events) > 1 {
		return address(d.page)
	}
	best := d.topicPage(d.events[0])
	for _, c := range d.citations(d.events[0]) {
		best = cmp.Or(best, c.address)
	}
	return best
}

func (d draft) topicPage(e lineage.Event) string {
	if d.page == "" || d.links == 0 {
		return ""
	}
	return address(strings.TrimRight(d.page, "/") + "/topics/" + url.PathEscape(e.Subject))
}

func headline(e lineage.Event) string {
	kind := map[lineage.Type]string{
		lineage.Emerged: "New", lineage.Surged: "Surging", lineage.Revived: "Back", lineage.Changed: "Changed",
		lineage.Split: "Split", lineage.Merged: "Merged", lineage.Faded: "Faded",
	}[e.Type]
	return kind + ": " + clip(cmp.Or(e.Data.Headline, e.Data.Label), longestHeadline)
}

// footer places an event. Its time matters, since a hook that was down delivers late.
func footer(e lineage.Event) string {
	parts := []string{e.Desk}
	if len(e.Data.Tags) > 0 {
		parts = append(parts, "watching "+strings.Join(e.Data.Tags, ", "))
	}
	parts = append(parts, e.Data.Label)
	return clip(strings.Join(parts, " · "), longestContext) + e.Time.UTC().Format(" · 2 Jan 15:04 UTC")
}

// A citation is an article as a message shows it.
type citation struct {
	source, title, address string
}

// citations picks an event's articles, each from another publisher if it can:
// the one that gave the headline, the earliest, and then the sample.
func (d draft) citations(e lineage.Event) []citation {
	articles := append([]lineage.Citation{e.Data.Earliest}, e.Data.Sample...)
	if i := slices.IndexFunc(articles, func(a lineage.Citation) bool { return a.Title == e.Data.Headline }); i > 0 {
		articles = slices.Insert(articles, 0, articles[i])
	}
	var picked []citation
	for _, a := range articles {
		c := citation{source: clip(cmp.Or(a.Source, "source"), longestSource), title: clip(a.Title, longestHeadline), address: address(a.URL)}
		repeats := func(p citation) bool {
			return p == c || p.source == c.source && e.Data.Publishers > 1
		}
		if len(picked) < d.links && c.title+c.address != "" && !slices.ContainsFunc(picked, repeats) {
			picked = append(picked, c)
		}
	}
	return picked
}

func (c citation) write(m markup, withTitle bool) string {
	text := m.escape(c.source)
	if c.address != "" {
		text = m.link(text, c.address)
	}
	if withTitle {
		return "• " + m.escape(c.title) + " – " + text
	}
	return text
}

// address returns an http(s) link with nothing in it that could end a link in
// any markup, or "" for what is no such link.
func address(link string) string {
	u, ok := webURL(link)
	if !ok {
		return ""
	}
	u.User = nil
	var b strings.Builder
	for _, c := range []byte(u.String()) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>|()\\`", c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	if b.Len() > longestLink {
		return ""
	}
	return b.String()
}

// clip returns text as one line of at most n characters.
func clip(text string, n int) string {
	runes := []rune(strings.Join(strings.Fields(terminal.Line(text)), " "))
	if len(runes) > n {
		runes = append(runes[:n-1], '…')
	}
	return string(runes)
}
