package main

import (
	"fmt"
	"io"
	"strconv"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/terminal"
)

func printThreads(w io.Writer, list newsroom.Threads) error {
	if list.End.IsZero() {
		return noWindow(list.Extent)
	}
	fmt.Fprintf(w, "Window to %s. Threads: %d.\n", formatTime(list.End), list.Total)
	if len(list.Threads) == 0 {
		return nil
	}
	fmt.Fprintln(w)
	table := terminal.NewTable(
		terminal.Column{Title: "ID"}, terminal.Column{Title: "STORIES", Right: true}, terminal.Column{Title: "ARTS", Right: true},
		terminal.Column{Title: "AGE", Right: true}, terminal.Column{Title: "NAME", Shrink: true}, terminal.Column{Title: "LEADING STORY", Shrink: true},
	)
	for _, t := range list.Threads {
		table.Row(t.ID, strconv.Itoa(t.Stories), strconv.Itoa(t.Articles), newsroom.Span(list.End.Sub(t.Started)), t.Name, t.Headline)
	}
	return table.Write(w)
}

func printTimeline(w io.Writer, timeline newsroom.Timeline) error {
	t := timeline.Thread
	fmt.Fprintf(w, "%s\n\n", terminal.Line(t.Name))
	printFact(w, "Thread", t.ID+", on the desk "+t.Desk)
	printFact(w, "Stories", fmt.Sprintf("%d since %s", t.Stories, formatTime(t.Started)))
	printFact(w, "Window", fmt.Sprintf("%d of them are in the window to %s", len(t.Topics), formatTime(timeline.End)))
	fmt.Fprintln(w)
	table := terminal.NewTable(
		terminal.Column{Title: "STARTED"}, terminal.Column{Title: "ID"}, terminal.Column{Title: "PUBS", Right: true},
		terminal.Column{Title: "ARTS", Right: true}, terminal.Column{Title: "HEADLINE", Shrink: true},
	)
	for _, s := range timeline.Stories {
		table.Row(formatTime(s.Started), s.ID, strconv.Itoa(s.Publishers), strconv.Itoa(s.Articles), s.Headline)
	}
	if err := table.Write(w); err != nil {
		return err
	}
	if timeline.More > 0 {
		fmt.Fprintf(w, "and %d smaller; --limit 0 lists all\n", timeline.More)
	}
	return nil
}
