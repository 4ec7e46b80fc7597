package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/quality"
)

func newEvalCommand() *cobra.Command {
	var in input
	cmd := &cobra.Command{
		Use:   "eval [FILE...]",
		Short: "Score a clustering method on your own articles",
		Long: `Eval clusters the articles as cluster does, and scores each level: by its shape,
by how well each half of the articles gives it again, and against the articles'
"labels" if they have any.`,
		Example: `  trackerd eval labelled.jsonl
  trackerd eval --method rubric --field labels=Section archive.csv
  trackerd eval --method rubric --thresholds 0.4,0.2 --reduction selective --json archive.jsonl`,
	}
	in.addFlags(cmd.Flags())
	method := newBatchMethod(cmd.Flags())
	asJSON := cmd.Flags().Bool("json", false, "print JSON instead of a table")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := method.check(); err != nil {
			return err
		}
		articles, err := in.read(cmd, args)
		if err != nil {
			return err
		}
		if len(articles) < 2 {
			return errors.New("there is nothing to score; give two articles or more")
		}
		report := terminal.Spin(cmd.ErrOrStderr(), "scoring", func() quality.Report { return evaluate(*method, articles) })
		if *asJSON {
			return cmp.Or(json.MarshalEncode(jsontext.NewEncoder(cmd.OutOrStdout(), jsontext.WithIndent("  ")), report), in.err())
		}
		return cmp.Or(writeScores(cmd.OutOrStdout(), report), writeCaveats(cmd.OutOrStdout(), report, method.Method), in.err())
	}
	return cmd
}

func evaluate(method batchMethod, articles []stream.Article) quality.Report {
	return quality.Evaluate(articles, func(part []stream.Article) []map[string]int {
		scaled := method
		if method.Ts >= 1 { // a count of articles would mean twice as much in a half
			scaled.Ts = max(1, method.Ts*(float64(len(part))/float64(len(articles))))
		}
		return clustersByLevel(scaled.cluster(part))
	}, method.Pretokenized)
}

// clustersByLevel returns each article's cluster at each level. Of overlapping clusters
// it takes the first, which is the largest.
func clustersByLevel(rows []clusterRow) []map[string]int {
	var levels []map[string]int
	for c, r := range rows {
		if r.level() == len(levels) {
			levels = append(levels, map[string]int{})
		}
		level := levels[r.level()]
		for _, id := range r.Articles {
			if _, taken := level[id]; !taken {
				level[id] = c
			}
		}
	}
	return levels
}

// writeScores prints a row for each measure, and a column for each level.
func writeScores(w io.Writer, r quality.Report) error {
	columns := []terminal.Column{{Title: "MEASURE"}}
	var rows [][]string
	for i, level := range r.Levels {
		columns = append(columns, terminal.Column{Title: "LEVEL " + strconv.Itoa(i+1), Right: true})
		for m, measure := range measures(level) {
			if m == len(rows) {
				rows = append(rows, []string{measure.name})
			}
			rows[m] = append(rows[m], measure.value)
		}
	}
	table := terminal.NewTable(columns...)
	for _, row := range rows {
		table.Row(row...)
	}
	table.Row("cophenetic correlation, all levels", r.Cophenetic.String())
	return table.Write(w)
}

type measure struct{ name, value string }

func measures(l quality.Level) []measure {
	list := []measure{{"clusters", strconv.Itoa(l.Clusters)}, {"articles in them", strconv.Itoa(l.Clustered)}}
	add := func(name string, score quality.Score) { list = append(list, measure{name, score.String()}) }
	if a := l.Labels; a != nil {
		add("pairwise precision", a.Precision)
		add("pairwise recall", a.Recall)
		add("pairwise F1, micro", a.MicroF1)
		add("pairwise F1, macro", a.MacroF1)
		add("pairwise error (less is better)", a.Error)
		add("B-cubed precision", a.BCubedPrecision)
		add("B-cubed recall", a.BCubedRecall)
		add("B-cubed F1", a.BCubedF1)
		add("NMI", a.NMI)
	}
	for h, half := range l.Halves {
		name := "half " + strconv.Itoa(h+1)
		add(name+": F1 against the whole", half.Stability)
		if half.Labels != nil {
			add(name+": F1 against labels", half.Labels.MicroF1)
		}
	}
	add("Dunn", l.Shape.Dunn)
	add("Davies-Bouldin (less is better)", l.Shape.DaviesBouldin)
	add("Calinski-Harabasz", l.Shape.CalinskiHarabasz)
	add("I-index", l.Shape.IIndex)
	return list
}

// writeCaveats says what the scores rest on.
func writeCaveats(w io.Writer, r quality.Report, method window.Method) error {
	text := fmt.Sprintf("\nNone of the %d articles has \"labels\" to score against.\n", r.Articles)
	if r.Labelled > 0 {
		text = fmt.Sprintf("\n%d of %d articles have labels. Their first labels make %d classes.\n", r.Labelled, r.Articles, r.Classes)
	}
	if method == window.Islands {
		text += "An article in several islands counts in the largest.\n"
	}
	if r.CopheneticSample > 0 {
		text += fmt.Sprintf("The cophenetic correlation is of a sample of %d articles.\n", r.CopheneticSample)
	}
	for i, level := range r.Levels {
		if level.ShapeSample > 0 {
			text += fmt.Sprintf("At level %d, the four indexes are of a sample of %d clusters.\n", i+1, level.ShapeSample)
		}
	}
	_, err := io.WriteString(w, text)
	return err
}
