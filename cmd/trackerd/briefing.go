package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/terminal"
)

var briefingQuery = newsroomQuery("briefing", newsroom.ReadBriefing)

func newBriefingCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "briefing",
		Short: "Write what broke, developed and ended, as Markdown",
		Long: `Briefing writes what broke, what developed and what ended since a time, by
thread and without the muted stories. A period reaches back from the latest
window. It works while a daemon runs on the database.`,
		Example: `  trackerd briefing --since 8h
  trackerd briefing --since "2026-03-09 22:00" --at "2026-03-10 07:00" > morning.md`,
		Args: cobra.NoArgs,
	}
	var q newsroom.Query
	flags := cmd.Flags()
	flags.Func("since", "a `period` such as 8h or 3d, or a time, in UTC unless it names a zone (default 8h)", func(text string) error {
		if duration(&q.Period).Set(text) == nil && q.Period > 0 || setTime(&q.Since)(text) == nil {
			return nil
		}
		return errors.New("give a period such as 8h or 3d, or a time such as 2026-03-09T22:00:00Z")
	})
	addStoryFlags(flags, &q)
	flags.IntVar(&q.Limit, "limit", newsroom.BriefingItems, "list at most `n` threads in a section; 0 lists all")
	asker := newNewsroomClient(cmd, &q)
	cmd.RunE = func(*cobra.Command, []string) error { return ask(asker, briefingQuery, printBriefing) }
	return cmd
}

func printBriefing(w io.Writer, b newsroom.Briefing) error {
	if b.End.IsZero() {
		return noWindow(b.Extent)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "# Briefing\n\nFrom %s to %s, UTC.\n", formatTime(b.Since), formatTime(b.End))
	for _, section := range b.Sections() {
		fmt.Fprintf(&text, "\n## %s\n", section.Title)
		if len(section.Items) == 0 {
			text.WriteString("\nNothing.\n")
		}
		for _, item := range section.Items {
			writeItem(&text, item)
		}
		if section.More > 0 {
			fmt.Fprintf(&text, "\nAnd %d smaller.\n", section.More)
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func writeItem(text *strings.Builder, item newsroom.Item) {
	text.WriteString("\n")
	indent := ""
	if item.Name != "" {
		fmt.Fprintf(text, "- **%s**\n", markdown(item.Name))
		indent = "  "
	}
	for _, s := range item.Stories {
		fmt.Fprintf(text, "%s- %s (%s)\n", indent, markdownLink(s.Headline, s.URL), markdown(facts(s)))
		for _, sentence := range s.Summary {
			fmt.Fprintf(text, "%s  > %s: %s\n", indent, markdownLink(cmp.Or(sentence.Article.Publisher, "Source"), sentence.Article.URL), markdown(sentence.Text))
		}
	}
	if item.More > 0 {
		fmt.Fprintf(text, "%s- and %d more\n", indent, item.More)
	}
}

func facts(s newsroom.News) string {
	list := []string{fmt.Sprintf("%d publishers", s.Publishers)}
	switch {
	case s.Added > 0:
		list = append(list, fmt.Sprintf("%d new articles", s.Added))
	case s.First.Publisher != "":
		list = append(list, fmt.Sprintf("first in %s at %s", s.First.Publisher, formatTime(s.Started)))
	}
	if s.Watched != nil {
		list = append(list, "watching "+strings.Join(s.Watched, ", "))
	}
	return strings.Join(list, "; ")
}

// markdown keeps text from a feed from acting as markup, or on a terminal.
func markdown(text string) string {
	var escaped strings.Builder
	for _, r := range terminal.Line(text) {
		if strings.ContainsRune("\\`*_[]<>&~|#$", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

func markdownLink(text, address string) string {
	if address == "" {
		return "**" + markdown(text) + "**" // which also keeps a leading sign or number from starting a list
	}
	address = strings.NewReplacer("<", "%3C", ">", "%3E", `\`, "%5C").Replace(terminal.Line(address))
	return "[" + markdown(text) + "](<" + address + ">)"
}
