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

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/store"
)

func newTopicsShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Print a topic's life, or a thread's timeline",
		Long: `Show prints a topic's life: its articles over time, the terms it gained and lost,
why each alert fired, its splits and merges, and its articles with wire copies
folded. The id of an absorbed topic leads to its heir.

Given a thread's id, it prints the headlines of its stories in time order.`,
		Example: `  trackerd topics show bvp4rvp372ma
  trackerd topics show bvp4rvp372ma --at 2026-03-10T09:30:00Z --json`,
	}
	var q newsroom.Query
	cmd.Flags().IntVar(&q.Limit, "limit", 20, "list a topic's latest `n` articles, or a thread's n largest stories; 0 lists all")
	asker := newNewsroomClient(cmd, &q)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("give one topic's id, as `trackerd topics` lists it, or a thread's")
		}
		q.Topic, q.Thread = args[0], args[0]
		found, err := answer(asker, showQuery)
		switch {
		case err != nil:
			return err
		case found.Timeline != nil:
			return printAnswer(asker, *found.Timeline, printTimeline)
		}
		return printAnswer(asker, *found.History, func(w io.Writer, h newsroom.History) error { return printHistory(w, h, q.Topic) })
	}
	return cmd
}

// shown holds whichever of the two an id names.
type shown struct {
	History  *newsroom.History
	Timeline *newsroom.Timeline
}

func readShown(tx *store.Tx, q newsroom.Query) (shown, error) {
	if timeline, err := newsroom.ReadTimeline(tx, q); !errors.Is(err, store.ErrNoThread) {
		return shown{Timeline: &timeline}, err
	}
	history, err := newsroom.ReadHistory(tx, q)
	return shown{History: &history}, err
}

func printFact(w io.Writer, name, fact string) {
	fmt.Fprintln(w, terminal.Truncate(terminal.Line(fmt.Sprintf("%-12s%s", name, fact)), terminal.Width(w)))
}

func printHistory(w io.Writer, h newsroom.History, asked string) error {
	t := h.Topic
	fmt.Fprintf(w, "%s\n\n", terminal.Line(notes(t)+t.Headline))
	for _, s := range h.Summary {
		fmt.Fprintf(w, "%s\n\n", terminal.Line(s.Text+" – "+s.Article.Publisher))
	}
	printFact(w, "Topic", t.ID+", on the desk "+t.Desk)
	if asked != t.ID {
		printFact(w, "Absorbed", asked)
	}
	if t.Thread != "" {
		printFact(w, "Thread", t.Thread+": "+t.ThreadName)
	}
	for _, c := range t.Coverage {
		if c.Topic != t.ID {
			printFact(w, "Also in "+c.Lang, c.Topic+": "+c.Headline)
		}
	}
	printFact(w, "Label", t.Title())
	printFact(w, "Terms", strings.Join(t.Terms, ", "))
	if len(t.Tags) > 0 {
		printFact(w, "Tags", strings.Join(t.Tags, ", "))
	}
	printFact(w, "Articles", strconv.Itoa(h.Total))
	printFact(w, "Publishers", strconv.Itoa(len(h.Publishers)))
	if h.Left.IsZero() {
		printFact(w, "Window", fmt.Sprintf("%d of them are in the window to %s", t.Articles, formatTime(h.End)))
	} else {
		printFact(w, "Left", formatTime(h.Left))
	}
	if e := h.Earliest; e.ID != "" {
		printFact(w, "Earliest", fmt.Sprintf("%s %s: %s", formatTime(e.Published), e.Source, e.Title))
	}
	if !h.Older.IsZero() {
		printFact(w, "Older", "see --at '"+formatTime(h.Older)+"'")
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
			table.Row(formatTime(from), strconv.Itoa(n), strings.Repeat("▇", (n*width+most-1)/most))
		}
		from = from.Add(c.Bin() * time.Duration(together))
	}
	return table
}

func momentsTable(moments []newsroom.Moment) *terminal.Table {
	table := terminal.NewTable(terminal.Column{Title: "TIME"}, terminal.Column{Title: "EVENT"}, terminal.Column{Title: "WHY", Shrink: true})
	for _, m := range moments {
		table.Row(formatTime(m.Time), m.Kind, m.Why)
	}
	return table
}

func shiftsTable(shifts []newsroom.Shift) *terminal.Table {
	table := terminal.NewTable(terminal.Column{Title: "TIME"}, terminal.Column{Title: "GAINED", Shrink: true}, terminal.Column{Title: "LOST", Shrink: true})
	for _, s := range shifts {
		table.Row(formatTime(s.Time), strings.Join(s.Gained, ", "), strings.Join(s.Lost, ", "))
	}
	return table
}

func relativesTable(relatives []newsroom.Relative) *terminal.Table {
	table := terminal.NewTable(terminal.Column{Title: "TIME"}, terminal.Column{Title: "RELATIVE"}, terminal.Column{Title: "ID"}, terminal.Column{Title: "LABEL", Shrink: true})
	for _, r := range relatives {
		table.Row(formatTime(r.Time), string(r.Relation), r.ID, r.Label)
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
		if !r.Moved.IsZero() {
			r.Title = "[moved] " + r.Title
		}
		table.Row(formatTime(r.Published), source, r.Title)
	}
	return table
}
