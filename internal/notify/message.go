package notify

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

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

const (
	titleTerms = 6 // in a burst's title, shared among its stories
	timeLayout = "2 Jan 15:04 UTC"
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
	events     []lineage.Event // of topics or articles
	links      int             // the most that an event may have
	page       string
	publishers map[string]string // their names, by source
}

func (d draft) title() string {
	if len(d.events) == 1 {
		return headline(d.events[0])
	}
	// The title may be all that a locked phone shows, so it names every story.
	names := make([]string, len(d.events))
	for i, e := range d.events {
		terms := strings.Split(e.Data.Label, ", ")
		names[i] = strings.Join(terms[:min(len(terms), max(titleTerms/len(d.events), 1))], ", ")
		if e.Type == lineage.Filed {
			names[i] = articleSubject(e.Data) + ": " + clip(e.Data.Headline, longestHeadline/len(d.events))
		}
	}
	return fmt.Sprintf("%d alerts: %s", len(d.events), clip(strings.Join(names, " · "), longestHeadline))
}

// body is what follows the title: for one event its articles, and for a burst
// three lines on each event.
func (d draft) body(m markup) string {
	var lines []string
	for _, e := range d.events {
		why := m.escape(capitalise(clip(why(e), longestWhy)))
		footer := m.escape(footer(e))
		cited := d.citations(e)
		if len(d.events) == 1 {
			lines = append(lines, why)
			for _, c := range cited {
				lines = append(lines, "• "+m.escape(c.lead)+" "+c.link(m))
			}
		} else {
			if len(cited) > 0 {
				why += " – " + cited[0].link(m)
			}
			lines = append(lines, "", m.bold(m.escape(headline(e))), why)
		}
		if address := d.topicPage(e); address != "" {
			footer += " · " + m.link("Open topic", address)
		}
		lines = append(lines, footer)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// text is the title and the body together.
func (d draft) text(m markup) string {
	gap := "\n"
	if len(d.events) > 1 {
		gap = "\n\n"
	}
	return m.bold(m.escape(d.title())) + gap + d.body(m)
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
	if filing := d.events[0].Data.Filing; filing != nil {
		return cmp.Or(address(filing.Article.URL), best)
	}
	for _, c := range d.citations(d.events[0]) {
		best = cmp.Or(best, c.address)
	}
	return best
}

func (d draft) topicPage(e lineage.Event) string {
	if d.page == "" || d.links == 0 || e.Subject == "" {
		return ""
	}
	return address(strings.TrimRight(d.page, "/") + "/topics/" + url.PathEscape(e.Subject) + "?alert=" + strconv.FormatInt(e.Time.Unix(), 10))
}

func headline(e lineage.Event) string {
	kind := map[lineage.Type]string{
		lineage.Emerged: "New", lineage.Surged: "Surging", lineage.Revived: "Back", lineage.Grew: "Growing", lineage.Changed: "Changed",
		lineage.Split: "Split", lineage.Merged: "Merged", lineage.Faded: "Faded",
	}[e.Type]
	if e.Type == lineage.Filed {
		kind = articleSubject(e.Data)
	}
	return kind + ": " + clip(cmp.Or(e.Data.Headline, e.Data.Label), longestHeadline)
}

func why(e lineage.Event) string {
	if e.Type == lineage.Filed {
		return articleWhy(e.Data)
	}
	return e.Data.Why
}

// footer places an event. Its time matters, since a hook that was down delivers late.
func footer(e lineage.Event) string {
	parts := []string{e.Desk}
	if len(e.Data.Tags) > 0 && e.Type != lineage.Filed { // an article's are in its headline
		parts = append(parts, "watching "+strings.Join(e.Data.Tags, ", "))
	}
	if subject := cmp.Or(e.Data.ThreadName, e.Data.Label); subject != "" {
		parts = append(parts, subject)
	}
	return clip(strings.Join(parts, " · "), longestContext) + " · " + e.Time.UTC().Format(timeLayout)
}

// A citation is an article as a message shows it.
type citation struct {
	lead            string // the words before the link
	source, address string
}

// citable returns an event's articles in the order of their claim on the room:
// the start of its sample, which is the headline's own and the latest, and then the earliest.
func citable(e lineage.Event) []lineage.Citation {
	switch {
	case e.Type == lineage.Filed:
		return []lineage.Citation{e.Data.Article.Citation}
	case e.Data.Report == nil:
		return nil
	}
	return slices.Insert(slices.Clone(e.Data.Sample), min(mostLinks-1, len(e.Data.Sample)), e.Data.Earliest)
}

// citations picks as many of an event's articles as the draft has links for.
func (d draft) citations(e lineage.Event) (cited []citation) {
	var titles []string
	for _, a := range citable(e) {
		if len(cited) == d.links || a.Title+a.URL == "" || slices.Contains(titles, a.Title) {
			continue
		}
		c := citation{clip(a.Title, longestHeadline) + " –", clip(cmp.Or(d.publishers[a.Source], a.Source, "its source"), longestSource), address(a.URL)}
		switch {
		case a.Title == e.Data.Headline:
			c.lead = "Read it at"
		case a.ID == e.Data.Earliest.ID:
			c.lead = "Earliest: " + c.lead
		}
		cited = append(cited, c)
		titles = append(titles, a.Title)
	}
	return cited
}

func (c citation) link(m markup) string {
	if c.address == "" {
		return m.escape(c.source)
	}
	return m.link(m.escape(c.source), c.address)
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

func capitalise(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// clip returns text as one line of at most n characters.
func clip(text string, n int) string {
	runes := []rune(strings.Join(strings.Fields(terminal.Line(text)), " "))
	if len(runes) > n {
		runes = append(runes[:n-1], '…')
	}
	return string(runes)
}
