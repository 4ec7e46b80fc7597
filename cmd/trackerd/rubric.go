package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/rubric"
)

// A batchMethod is any of the ways to cluster one batch, as flags choose it.
type batchMethod struct {
	window.Settings
	rubric rubric.Settings
	flags  *pflag.FlagSet
}

func newBatchMethod(flags *pflag.FlagSet) *batchMethod {
	m := &batchMethod{window.Defaults(), rubric.Settings{Layers: rubric.Centroid, Reduction: rubric.None}, flags}
	addMethodFlags(flags, &m.Settings, rubricMethod)
	flags.Lookup("depth").Usage = "the levels of islands, or of rubrics, which have up to 3 unless it is given"
	r := &m.rubric
	flags.IntVar(&r.Top, "top", 0, "rubric: make about `N` rubrics at the top (default: as many as the articles call for)")
	flags.Float64SliceVar(&r.Thresholds, "thresholds", nil, "rubric: the falling `cosines` of the paper's layers, such as 0.4,0.2")
	flags.Lookup("thresholds").DefValue = ""
	flags.Var(oneOf(&r.Layers, rubric.Centroid, rubric.Plain), "layers", "rubric: what each of the paper's layers joins")
	flags.Var(oneOf(&r.Reduction, rubric.None, rubric.Forced, rubric.Selective), "reduction", "rubric: the paper's ways to drop terms")
	return m
}

// check validates the flags once they are parsed.
func (m *batchMethod) check() error {
	for _, name := range [...]string{"top", "thresholds", "layers", "reduction"} {
		if m.flags.Changed(name) && m.Method != rubricMethod {
			return fmt.Errorf("--%s applies only to --method rubric", name)
		}
	}
	if err := config.CheckWindow(m.Settings); err != nil {
		return err
	}
	m.rubric.Pretokenized = m.Pretokenized
	return m.rubric.Check()
}

// cluster returns the clusters of the articles, each before its children.
func (m *batchMethod) cluster(articles []stream.Article) []clusterRow {
	if m.Method != rubricMethod {
		return clusterRows(window.Batch(m.Settings, articles), nil)
	}
	rows := rubricRows(rubric.Build(stream.Pointers(articles), m.rubric), nil)
	return slices.DeleteFunc(rows, func(r clusterRow) bool { return m.flags.Changed("depth") && r.level() >= m.Depth })
}

func rubricRows(rubrics []*rubric.Rubric, parent *string) []clusterRow {
	var rows []clusterRow
	for _, r := range rubrics {
		row := clusterRow{ID: r.ID, Parent: parent, Label: r.Name, Headline: r.Headline, Lang: r.Lang, Terms: r.Keywords}
		for _, a := range r.Articles {
			row.Articles = append(row.Articles, a.ID)
		}
		for _, other := range r.SeeAlso {
			row.SeeAlso = append(row.SeeAlso, other.ID)
		}
		rows = append(append(rows, row), rubricRows(r.Children, &r.ID)...)
	}
	return rows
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
			branch, trunks[r.ID] = trunks[*r.Parent]+fork, trunks[*r.Parent]+onward
		}
		table.Row(branch+r.ID+" "+r.Label, strconv.Itoa(len(r.Articles)), strings.Join(r.SeeAlso, " "), r.Headline)
	}
	return table.Write(w)
}
