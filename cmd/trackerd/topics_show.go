package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/internal/web/newsroom"
)

func newTopicsShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Print a topic's counts, events, relatives and articles",
		Long: `Show prints a topic's life: its articles over time, the terms it gained and lost,
why each alert fired, its splits and merges, and its articles with wire copies
folded. The id of an absorbed topic leads to its heir.`,
		Example: `  trackerd topics show bvp4rvp372ma
  trackerd topics show bvp4rvp372ma --at 2026-03-10T09:30:00Z --json`,
	}
	var q newsroom.Query
	cmd.Flags().IntVar(&q.Limit, "limit", 20, "list at most `n` articles; 0 lists all")
	run := explain(cmd, &q, topicQuery, func(w io.Writer, h newsroom.History) error { return printHistory(w, h, q.Topic) })
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("give one topic's id, as `trackerd topics` lists it")
		}
		q.Topic = args[0]
		return run()
	}
	return cmd
}

func printHistory(w io.Writer, h newsroom.History, asked string) error {
	t := h.Topic
	fmt.Fprintf(w, "%s\n\n", terminal.Line(notes(t)+t.Headline))
	fact := func(name, format string, args ...any) {
		fmt.Fprintln(w, terminal.Truncate(terminal.Line(fmt.Sprintf("%-12s"+format, append([]any{name}, args...)...)), terminal.Width(w)))
	}
	fact("Topic", "%s, on the desk %s", t.ID, t.Desk)
	if asked != t.ID {
		fact("Absorbed", "%s", asked)
	}
	fact("Label", "%s", t.Title())
	fact("Terms", "%s", strings.Join(t.Terms, ", "))
	if len(t.Tags) > 0 {
		fact("Tags", "%s", strings.Join(t.Tags, ", "))
	}
	fact("Articles", "%d", h.Total)
	fact("Publishers", "%d", len(h.Publishers))
	if h.Left.IsZero() {
		fact("Window", "%d of them are in the window to %s", t.Articles, moment(h.End))
	} else {
		fact("Left", "%s", moment(h.Left))
	}
	if e := h.Earliest; e.ID != "" {
		fact("Earliest", "%s %s: %s", moment(e.Published), e.Source, e.Title)
	}
	if !h.Older.IsZero() {
		fact("Older", "see --at '%s'", moment(h.Older))
	}
	for _, table := range []*terminal.Table{countsTable(h.Counts), momentsTable(h.Moments), shiftsTable(h.Shifts), relativesTable(h.Relatives), reportsTable(h.Reports)} {
		if table.Empty() {
			continue
		}
		fmt.Fprintln(w)
		if err := table.Write(w); err != nil {
			return err
		}
	}
	if h.More > 0 {
		fmt.Fprintf(w, "and %d older; --limit 0 lists all\n", h.More)
	}
	return nil
}

// countsTable draws the counts as about a dozen bars, from the first article on.
func countsTable(c newsroom.Counts) *terminal.Table {
	const rows, width = 12, 40
	together := (len(c.Counts) + rows - 1) / rows
	var sums []int
	for bins := range slices.Chunk(c.Counts, together) {
		sums = append(sums, 0)
		for _, n := range bins {
			sums[len(sums)-1] += n
		}
	}
	table := terminal.NewTable(terminal.Column{Title: "FROM"}, terminal.Column{Title: "ARTICLES", Right: true}, terminal.Column{Shrink: true})
	from, most := c.From, max(width, slices.Max(sums))
	for _, n := range sums {
		if n > 0 || !table.Empty() {
			table.Row(moment(from), strconv.Itoa(n), strings.Repeat("▇", (n*width+most-1)/most))
		}
		from = from.Add(c.Bin() * time.Duration(together))
	}
	return table
}

func momentsTable(moments []newsroom.Moment) *terminal.Table {
	table := terminal.NewTable(terminal.Column{Title: "TIME"}, terminal.Column{Title: "EVENT"}, terminal.Column{Title: "WHY", Shrink: true})
	for _, m := range moments {
		table.Row(moment(m.Time), m.Kind, m.Why)
	}
	return table
}

func shiftsTable(shifts []newsroom.Shift) *terminal.Table {
	table := terminal.NewTable(terminal.Column{Title: "TIME"}, terminal.Column{Title: "GAINED", Shrink: true}, terminal.Column{Title: "LOST", Shrink: true})
	for _, s := range shifts {
		table.Row(moment(s.Time), strings.Join(s.Gained, ", "), strings.Join(s.Lost, ", "))
	}
	return table
}

func relativesTable(relatives []newsroom.Relative) *terminal.Table {
	table := terminal.NewTable(terminal.Column{Title: "TIME"}, terminal.Column{Title: "RELATIVE"}, terminal.Column{Title: "ID"}, terminal.Column{Title: "LABEL", Shrink: true})
	for _, r := range relatives {
		table.Row(moment(r.Time), string(r.Relation), r.ID, r.Label)
	}
	return table
}

func reportsTable(reports []newsroom.Report) *terminal.Table {
	table := terminal.NewTable(terminal.Column{Title: "PUBLISHED"}, terminal.Column{Title: "PUBLISHER"}, terminal.Column{Title: "ARTICLE", Shrink: true})
	for _, r := range reports {
		source := r.Source
		if len(r.Copies) > 0 {
			source += " +" + strconv.Itoa(len(r.Copies))
		}
		table.Row(moment(r.Published), source, r.Title)
	}
	return table
}
