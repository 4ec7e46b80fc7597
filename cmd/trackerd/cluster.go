package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/window"
)

func newClusterCommand() *cobra.Command {
	var in input
	format := "table"
	cmd := &cobra.Command{
		Use:   "cluster [FILE...]",
		Short: "Group one batch of articles into stories, islands or rubrics",
		Example: `  trackerd cluster articles.csv
  trackerd cluster --json articles.jsonl.gz
  trackerd cluster --method islands --ts 1000 --depth 2 archive.jsonl
  trackerd cluster --method rubric --top 12 today.jsonl
  trackerd cluster --method rubric --format dot today.jsonl | dot -Tsvg > rubrics.svg`,
	}
	in.addFlags(cmd.Flags())
	method := newBatchMethod(cmd.Flags())
	cmd.Flags().Var(oneOf(&format, "table", "json", "dot"), "format", "what to print; dot is a drawing for Graphviz")
	asJSON := cmd.Flags().Bool("json", false, "the same as --format json")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := method.check(); err != nil {
			return err
		}
		articles, err := in.read(cmd, args)
		if err != nil {
			return err
		}
		write, draw := writeClusterTable, writeTermGraphs
		if method.Method == rubricMethod {
			write, draw = writeRubricTree, writeRubricGraph
		}
		if *asJSON || format == "json" {
			write = writeClusterJSON
		} else if format == "dot" {
			write = draw
		}
		return cmp.Or(write(cmd.OutOrStdout(), method.cluster(articles)), in.err())
	}
	return cmd
}

// A clusterRow is a cluster as it is printed.
type clusterRow struct {
	ID       string        `json:"id"`
	Parent   *string       `json:"parent"`
	Label    string        `json:"label"`
	Headline string        `json:"headline,omitempty"`
	Earliest string        `json:"earliest,omitempty"`
	Lang     string        `json:"lang,omitempty"`
	Terms    []string      `json:"terms"`
	Links    []window.Link `json:"links"`
	Query    string        `json:"query,omitempty"`
	Articles []string      `json:"articles"`
	Also     []string      `json:"also"`
	SeeAlso  []string      `json:"see_also"`

	keyed []window.Term // Terms, with the keys that Links join
}

// level counts the row's ancestors.
func (r clusterRow) level() int { return strings.Count(r.ID, ".") }

// clusterRows lists the clusters, each before its children.
func clusterRows(clusters []window.Cluster, parent *string) []clusterRow {
	var rows []clusterRow
	for i, c := range clusters {
		id := strconv.Itoa(i + 1)
		if parent != nil {
			id = *parent + "." + id
		}
		rows = append(rows, clusterRow{
			ID: id, Parent: parent, Label: c.Label, Headline: c.Headline.Headline(), Earliest: c.Items[0].ID, Lang: c.Lang,
			Terms: c.Words(), keyed: c.Terms, Links: c.Links, Query: c.Query, Articles: window.IDs(c.Items), Also: window.IDs(c.Also),
		})
		rows = append(rows, clusterRows(c.Children, &id)...)
	}
	return rows
}

func writeClusterJSON(w io.Writer, rows []clusterRow) error {
	out := bufio.NewWriterSize(w, 1<<16)
	err := json.MarshalWrite(out, struct {
		Clusters []clusterRow `json:"clusters"`
	}{rows})
	_, newline := fmt.Fprintln(out)
	return cmp.Or(err, newline, out.Flush())
}

func writeClusterTable(w io.Writer, rows []clusterRow) error {
	table := terminal.NewTable(
		terminal.Column{Title: "ID"},
		terminal.Column{Title: "ARTICLES", Right: true},
		terminal.Column{Title: "LABEL", Shrink: true},
		terminal.Column{Title: "HEADLINE", Shrink: true},
	)
	for _, r := range rows {
		table.Row(strings.Repeat("  ", r.level())+r.ID, strconv.Itoa(len(r.Articles)), r.Label, r.Headline)
	}
	return table.Write(w)
}
