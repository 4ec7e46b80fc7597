package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/stream/file"
	"github.com/trackerd/trackerd/stream/rss"
)

// faultsShown is how many bad records are named before the rest are only counted.
const faultsShown = 20

const noArticles = "trackerd: the input holds no articles"

// input reads the articles that a command's arguments name. The command works
// on the good ones, and then returns err.
type input struct {
	fields   stream.Fields
	encoding string
	faults   int

	// take, if set, is given the articles, which readAll then does not return.
	take func(file string, a *stream.Article) error
}

func (in *input) addFlags(flags *pflag.FlagSet) {
	flags.Var(fieldFlag{&in.fields}, "field", "read a field from a column of another name, as in title=Headline (repeatable)")
	flags.Var(oneOf(&in.fields.DateOrder, stream.DayFirst, stream.MonthFirst), "date-order", "how to read 03/10/2026, if the file does not settle it")
	flags.StringVar(&in.fields.Timezone, "timezone", "", "the `zone` of dates that name none, such as America/New_York (default UTC)")
	flags.StringVar(&in.encoding, "encoding", "", "the files' `charset`, such as windows-1252 (default UTF-8)")
}

type fieldFlag struct{ *stream.Fields }

func (fieldFlag) String() string { return "" }
func (fieldFlag) Type() string   { return "FIELD=NAME" }

// read is readAll, with only the first version of each article.
func (in *input) read(cmd *cobra.Command, names []string) ([]stream.Article, error) {
	articles, err := in.readAll(cmd, names)
	if err == nil && len(articles) == 0 {
		cmd.PrintErrln(noArticles)
	}
	articles, differing := file.FirstVersions(articles)
	if len(differing) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "trackerd: left out later versions of articles (%d in all), the first with id %.80q\n", len(differing), differing[0])
	}
	return articles, err
}

// readAll returns the articles in files, folders and feeds, or on standard
// input, in their order. It reports bad records, and goes on.
func (in *input) readAll(cmd *cobra.Command, names []string) ([]stream.Article, error) {
	if err := in.fields.Validate(); err != nil {
		return nil, err
	}
	if len(names) == 0 {
		if f, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(f.Fd())) {
			return nil, fmt.Errorf("name a file, or pipe articles in; see %s --help", cmd.CommandPath())
		}
		names = []string{"-"}
	}
	sizeHeapForBatch()
	var inputs []file.Contents
	for i, name := range names {
		contents, err := in.readOne(cmd, name, i+1)
		if err != nil {
			return nil, withAdvice(err)
		}
		inputs = append(inputs, contents)
	}
	all := file.Join(inputs)
	for i, fault := range all.Faults[:min(len(all.Faults), faultsShown)] {
		all.Faults[i].Err = withAdvice(fault.Err)
	}
	in.faults += len(all.Faults)
	reportFaults(cmd.ErrOrStderr(), append(all.Faults, all.Skipped...))
	return all.Articles, nil
}

func (in *input) readOne(cmd *cobra.Command, name string, number int) (file.Contents, error) {
	options := file.Options{Fields: in.fields, Encoding: in.encoding, Take: in.take}
	switch {
	case name == "-":
		return file.ReadFrom(cmd.InOrStdin(), "standard input", options)
	case strings.Contains(name, "://"):
		listed := rss.Subscription{URL: name}
		feed, err := rss.NewClient(version()).Fetch(cmd.Context(), name, "")
		if err != nil {
			return file.Contents{}, fmt.Errorf("%s: %w", listed.Name("", number), err)
		}
		name = listed.Name(feed.Title, number)
		contents := file.FromFeed(feed, name)
		err = contents.HandOver(name, in.take)
		return contents, err
	}
	return file.Read(name, options)
}

// err makes the exit status show that records were left out.
func (in *input) err() error {
	switch in.faults {
	case 0:
		return nil
	case 1:
		return errors.New("1 bad record was left out")
	}
	return fmt.Errorf("%d bad records were left out", in.faults)
}

func reportFaults(w io.Writer, faults []file.Fault) {
	for _, fault := range faults[:min(len(faults), faultsShown)] {
		fmt.Fprintln(w, terminal.Line(fault.Error()))
	}
	if len(faults) > faultsShown {
		fmt.Fprintf(w, "and %d more\n", len(faults)-faultsShown)
	}
}

// withAdvice names the flag that mends a fault.
func withAdvice(err error) error {
	switch {
	case errors.Is(err, stream.ErrAmbiguousDate):
		return fmt.Errorf("%w; pass --date-order dmy or --date-order mdy", err)
	case errors.Is(err, stream.ErrNotUTF8):
		return fmt.Errorf("%w; save the file as UTF-8, or name its encoding, as in --encoding windows-1252", err)
	case errors.Is(err, stream.ErrNoText):
		return fmt.Errorf("%w; if it has another name, pass --field title=NAME or --field body=NAME", err)
	}
	return err
}
