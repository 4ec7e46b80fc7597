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
		rows := terminal.Spin(cmd.ErrOrStderr(), "clustering", func() []clusterRow { return method.cluster(articles) })
		if len(rows) == 0 && len(articles) > 0 {
			cmd.PrintErrf("trackerd: found no clusters (articles read: %d); %s\n", len(articles), method.whyNone())
		}
		return cmp.Or(write(cmd.OutOrStdout(), rows), in.err())
	}
	return cmd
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

func writeRubricTree(w io.Writer, rows []clusterRow) error {
	table := terminal.NewTable(
		terminal.Column{Title: "RUBRIC", Shrink: true},
		terminal.Column{Title: "ARTICLES", Right: true},
		terminal.Column{Title: "SEE ALSO", Shrink: true},
		terminal.Column{Title: "TYPICAL HEADLINE", Shrink: true},
	)
	lastChild := map[string]string{}
	for _, r := range rows {
		if r.Parent != nil {
			lastChild[*r.Parent] = r.ID
		}
	}
	trunks := map[string]string{} // what stands to the left of a rubric's children
	for _, r := range rows {
		var branch string
		if r.Parent != nil {
			fork, onward := "├─ ", "│  "
			if lastChild[*r.Parent] == r.ID {
				fork, onward = "└─ ", "   "
			}
			branch = trunks[*r.Parent] + fork
			trunks[r.ID] = trunks[*r.Parent] + onward
		}
		table.Row(branch+r.ID+" "+r.Label, strconv.Itoa(len(r.Articles)), strings.Join(r.SeeAlso, " "), r.Headline)
	}
	return table.Write(w)
}
