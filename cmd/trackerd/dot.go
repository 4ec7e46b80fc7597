package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/trackerd/trackerd/internal/terminal"
)

// writeTermGraphs draws each island or story as a box of its linked terms.
func writeTermGraphs(w io.Writer, rows []clusterRow) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "graph clusters {\n  layout=fdp\n  node [shape=plaintext]")
	for _, r := range rows {
		fmt.Fprintf(out, "  subgraph %s {\n    label=%s\n", dotString("cluster "+r.ID), dotLabel(r))
		node := func(key string) string { return dotString(r.ID + " " + key) }
		drawn := map[string]bool{}
		draw := func(key, word string) {
			if !drawn[key] {
				drawn[key] = true
				fmt.Fprintf(out, "    %s [label=%s]\n", node(key), dotString(word))
			}
		}
		for _, t := range r.keyed {
			draw(t.Key, t.Word)
		}
		for _, l := range r.Links {
			draw(l.A, l.A) // a story's links may reach beyond its leading terms
			draw(l.B, l.B)
			fmt.Fprintf(out, "    %s -- %s\n", node(l.A), node(l.B))
		}
		fmt.Fprintln(out, "  }")
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

// writeRubricGraph draws the tree, with its see-also links dashed.
func writeRubricGraph(w io.Writer, rows []clusterRow) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "strict graph rubrics {\n  rankdir=LR\n  node [shape=box, style=rounded]")
	for _, r := range rows {
		fmt.Fprintf(out, "  %s [label=%s]\n", dotString(r.ID), dotLabel(r))
		if r.Parent != nil {
			fmt.Fprintf(out, "  %s -- %s\n", dotString(*r.Parent), dotString(r.ID))
		}
		for _, other := range r.SeeAlso {
			fmt.Fprintf(out, "  %s -- %s [style=dashed, constraint=false]\n", dotString(r.ID), dotString(other))
		}
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

func dotLabel(r clusterRow) string {
	return dotString(fmt.Sprintf("%s (%d)", r.Label, len(r.Articles)))
}

// Graphviz reads backslash escapes and HTML entities inside quotes.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotString(text string) string { return `"` + dotEscaper.Replace(terminal.Line(text)) + `"` }
