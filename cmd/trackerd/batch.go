package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/trackerd/trackerd/internal/config"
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

// whyNone says why the method may have found nothing, and what else to try.
func (m *batchMethod) whyNone() string {
	switch {
	case m.Method == window.Stories:
		return "none are more alike than chance explains, but --method rubric groups looser themes"
	case m.Method == window.Islands:
		return "islands need much text to rule out chance, so try --method stories"
	case len(m.rubric.Thresholds) > 0:
		return "no two are as close as the thresholds, so try lower ones"
	}
	return "no two have enough words in common"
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
			ID: id, Parent: parent, Label: c.Label, Headline: c.Headlines[0].Headline(), Earliest: earliest(c.Items), Lang: c.Lang,
			Terms: window.Words(c.Terms), keyed: c.Terms, Links: c.Links, Query: c.Query, Articles: window.IDs(c.Items), Also: window.IDs(c.Also),
		})
		rows = append(rows, clusterRows(c.Children, &id)...)
	}
	return rows
}

// earliest returns the id of the first item that has a date, if any has.
func earliest(items []*window.Item) string {
	for _, it := range items {
		if !it.Published.IsZero() {
			return it.ID
		}
	}
	return ""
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
