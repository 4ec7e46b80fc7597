package main

import (
	"bytes"
	"io"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/stream/lang"
)

func newReadCommand() *cobra.Command {
	var in input
	cmd := &cobra.Command{
		Use:   "read [FILE|FOLDER|URL]...",
		Short: "Show articles as trackerd understands them",
		Long: `Read prints articles as JSON Lines: plain text, clean links, times in UTC and
the declared or detected language.

It takes JSON Lines, JSON arrays, CSV, TSV, feeds and text files, gzipped or not,
and standard input for "-" or no name. A bad record is reported with its line,
the others are printed, and the exit status is 1.`,
		Example: `  trackerd read https://example.org/feed.xml
  trackerd read export.csv --field title=Story --date-order dmy
  zcat archive/*.jsonl.gz | trackerd read`,
		RunE: func(cmd *cobra.Command, names []string) error {
			articles, err := in.read(cmd, names)
			if err != nil {
				return err
			}
			if err := printArticles(cmd.OutOrStdout(), articles); err != nil {
				return err
			}
			return in.err()
		},
	}
	in.addFlags(cmd.Flags())
	return cmd
}

// printArticles encodes a page of articles on each core, and writes them in order.
func printArticles(w io.Writer, articles []stream.Article) error {
	const pageSize = 256
	pages := make([]bytes.Buffer, runtime.GOMAXPROCS(0))
	for round := range slices.Chunk(articles, pageSize*len(pages)) {
		var encoders errgroup.Group
		for i, page := range slices.Collect(slices.Chunk(round, pageSize)) {
			encoders.Go(func() error { return encodeArticles(&pages[i], page) })
		}
		if err := encoders.Wait(); err != nil {
			return err
		}
		for i := range pages {
			if _, err := pages[i].WriteTo(w); err != nil {
				return err
			}
		}
	}
	return nil
}

func encodeArticles(page *bytes.Buffer, articles []stream.Article) error {
	lines := jsontext.NewEncoder(page)
	for i := range articles {
		a := &articles[i]
		if a.Lang == "" {
			a.Lang = lang.Detect(a.Title, a.Body)
		}
		a.MarkPlain()
		if err := json.MarshalEncode(lines, a); err != nil {
			return err
		}
	}
	return nil
}
