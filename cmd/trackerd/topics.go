package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/remote"
	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/store"
)

var (
	frontQuery   = newsroomQuery("topics", newsroom.ReadFront)
	threadsQuery = newsroomQuery("threads", newsroom.ReadThreads)
	showQuery    = newsroomQuery("show", readShown)
)

func newsroomQuery[T any](name string, reader func(*store.Tx, newsroom.Query) (T, error)) remote.Query[newsroom.Query, T] {
	return remote.Query[newsroom.Query, T]{Name: name, Do: func(_ context.Context, db *store.Store, q newsroom.Query) (T, error) {
		return newsroom.Read(db, reader, q)
	}}
}

func newTopicsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "topics [WORDS...]",
		Short: "List the topics, now or at a past time",
		Long: `Topics lists the topics of the latest window, as the front page does. Words keep
only the topics that mention them. With --threads it lists the running subjects
that they belong to. It works while a daemon runs on the database.`,
		Example: `  trackerd topics
  trackerd topics --sort rising --limit 10
  trackerd topics --at "2026-03-10 09:30" oil
  trackerd topics --threads
  trackerd topics show bvp4rvp372ma`,
		Args: cobra.ArbitraryArgs,
	}
	q := newsroom.Query{Sort: newsroom.BySize}
	flags := cmd.Flags()
	addStoryFlags(flags, &q)
	flags.Var(oneOf(&q.Sort, newsroom.BySize, newsroom.ByRising, newsroom.ByNewest), "sort", "the order")
	flags.IntVar(&q.Limit, "limit", 0, "list at most `n` topics (default all)")
	threads := flags.Bool("threads", false, "list the threads of those topics, largest first")
	cmd.MarkFlagsMutuallyExclusive("threads", "sort")
	asker := newNewsroomClient(cmd, &q)
	cmd.RunE = func(_ *cobra.Command, words []string) error {
		q.Search = strings.Join(words, " ")
		if *threads {
			return ask(asker, threadsQuery, printThreads)
		}
		return ask(asker, frontQuery, printTopics)
	}
	cmd.AddCommand(newTopicsShowCommand())
	return cmd
}

// addStoryFlags binds the filters on stories.
func addStoryFlags(flags *pflag.FlagSet, q *newsroom.Query) {
	flags.StringVar(&q.Desk, "desk", "", "only the topics of this `desk`")
	flags.StringVar(&q.Lang, "lang", "", "only the topics in this `language`, such as en")
	flags.StringVar(&q.Tag, "tag", "", "only the topics with this watchlist `tag` or watch word")
	flags.StringVar(&q.Publisher, "publisher", "", "only the topics that the publisher of this `name` or domain has covered")
	flags.BoolVar(&q.Missed, "missed", false, "only the topics that our own outlet has not covered")
}

// A newsroomClient puts a command's query to the newsroom.
type newsroomClient struct {
	cmd    *cobra.Command
	config *configFlags
	query  *newsroom.Query
	asJSON *bool
}

// newNewsroomClient adds the flags that all such commands have.
func newNewsroomClient(cmd *cobra.Command, q *newsroom.Query) newsroomClient {
	flags := cmd.Flags()
	flags.Func("at", "look at the last window that had ended by this `time`, in UTC unless it names a zone", setTime(&q.At))
	return newsroomClient{cmd, addConfigFlags(flags), q, flags.Bool("json", false, "print JSON, as the API does")}
}

// ask runs a query, and prints its answer.
func ask[T any](a newsroomClient, query remote.Query[newsroom.Query, T], show func(io.Writer, T) error) error {
	result, err := answer(a, query)
	if err != nil {
		return err
	}
	return printAnswer(a, result, show)
}

func answer[T any](a newsroomClient, query remote.Query[newsroom.Query, T]) (result T, err error) {
	cfg, err := a.config.load(a.cmd.Flags())
	if err != nil {
		return result, err
	}
	return query.Run(a.cmd.Context(), cfg.DB, *a.query)
}

func printAnswer[T any](a newsroomClient, result T, show func(io.Writer, T) error) error {
	if *a.asJSON {
		return json.MarshalEncode(jsontext.NewEncoder(a.cmd.OutOrStdout()), result)
	}
	return show(a.cmd.OutOrStdout(), result)
}

// noWindow says why a query found no window.
func noWindow(e newsroom.Extent) error {
	if e.Last.IsZero() {
		return errors.New("no window has closed yet; give the database some news with run or replay")
	}
	return fmt.Errorf("no window had closed by then; the first ended at %s", e.First.Format(time.RFC3339))
}

func printTopics(w io.Writer, f newsroom.Front) error {
	if f.End.IsZero() {
		return noWindow(f.Extent)
	}
	fmt.Fprintf(w, "Window to %s. Articles: %d. Topics: %d.\n", formatTime(f.End), f.Articles, f.Total)
	if len(f.Topics) == 0 {
		return nil
	}
	fmt.Fprintln(w)
	table := terminal.NewTable(
		terminal.Column{Title: "ID"}, terminal.Column{Title: "PUBS", Right: true}, terminal.Column{Title: "ARTS", Right: true},
		terminal.Column{Title: "AGE", Right: true}, terminal.Column{Title: "LABEL", Shrink: true}, terminal.Column{Title: "HEADLINE", Shrink: true},
	)
	for _, t := range f.Topics {
		table.Row(t.ID, strconv.Itoa(t.Publishers), strconv.Itoa(t.Articles), newsroom.Span(t.Age()), t.Title(), notes(t)+t.Headline)
	}
	return table.Write(w)
}

// notes returns a topic's marks and edits, to go before its headline.
func notes(t newsroom.Topic) (text string) {
	if t.Pinned {
		text += "[pinned] "
	}
	if t.Muted {
		text += "[muted] "
	}
	for _, mark := range t.Marks {
		text += "[" + string(mark) + "] "
	}
	return text
}
