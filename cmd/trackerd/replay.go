package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
)

type replayCommand struct {
	input
	tracker.ReplayOptions
	config, db, desk string
	overrides        config.Overrides
}

func newReplayCommand() *cobra.Command {
	var r replayCommand
	cmd := &cobra.Command{
		Use:   "replay [FILE|FOLDER|URL]...",
		Short: "Print the events that a file of articles would have raised",
		Long: `Replay takes articles through the daemon's own loop, on their own times, and
prints the events as JSON Lines. No window holds an article that had not yet
been published, or seen. The order of the input does not matter.

With --db it stores everything, and the same command resumes after a kill, or
goes on when later articles have been added. Its output is always whole.`,
		Example: `  trackerd replay articles.jsonl.gz --hop 1h
  trackerd replay archive/ --db history.db --config trackerd.yaml
  trackerd export articles --db trackerd.db | trackerd replay`,
		RunE: r.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&r.config, "config", "c", "", "take the desks' settings and watchlists from this `file`")
	flags.StringVar(&r.desk, "desk", "", "the `name` of the desk for articles that name none, whose fields say how to read them")
	flags.StringVar(&r.db, "db", "", "store everything in this `file`, or resume from it")
	flags.StringVar(&r.Snapshots, "snapshots", "", "write each window's topics to this `file`")
	flags.Func("until", "close every window up to this `time`, and none after it", setTime(&r.Until))
	addArticleEventsFlag(flags, &r.overrides.ArticleEvents)
	r.overrides.Window = overrideWindow(flags)
	r.addFlags(flags)
	return cmd
}

func (r *replayCommand) run(cmd *cobra.Command, names []string) (err error) {
	if r.desk != "" {
		r.overrides.Desks = []string{r.desk}
	}
	cfg, err := config.Load(r.config, r.overrides)
	if err != nil {
		return err
	}
	if r.desk != "" {
		r.fields = cmp.Or(r.fields, cfg.Desks[0].Kafka.Fields)
	}
	articles, err := r.readAll(cmd, names)
	if err != nil {
		return err
	}
	if articles, err = r.dated(cmd, articles); err != nil {
		return err
	}
	desks, err := r.assignDesks(cfg, articles)
	if err != nil {
		return err
	}
	if r.db != "" {
		if err := r.refuseFuture(articles); err != nil {
			return err
		}
		if r.Store, err = store.Open(r.db, store.Write); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, r.Store.Close()) }()
	}
	r.Settings = func(desk string) lineage.Settings { return desks[desk] }
	r.Events = cmd.OutOrStdout()
	if !term.IsTerminal(int(os.Stdout.Fd())) { // events on the screen would tear the bar
		progress := terminal.NewProgress(cmd.ErrOrStderr(), "replaying", int64(len(articles)))
		defer progress.Done()
		r.Progress = progress.Add
	}
	return cmp.Or(tracker.Replay(cmd.Context(), articles, r.ReplayOptions), r.err())
}

// dated leaves out, as bad records, the articles that have no place in time.
func (r *replayCommand) dated(cmd *cobra.Command, articles []stream.Article) ([]stream.Article, error) {
	undated := func(a stream.Article) bool { return a.Available().IsZero() }
	i := slices.IndexFunc(articles, undated)
	if i < 0 {
		return articles, nil
	}
	first, all := articles[i], len(articles)
	if articles = slices.DeleteFunc(articles, undated); len(articles) == 0 {
		return nil, errors.New("no article has a date, and a replay runs on dates; " +
			"name their column with --field published=NAME, or use trackerd cluster, which needs none")
	}
	r.faults += all - len(articles)
	cmd.PrintErrf("trackerd: articles left out for having no usable date: %d, the first being %.80q (%.60q)\n",
		all-len(articles), first.ID, cmp.Or(first.Title, first.Body))
	return articles, nil
}

// refuseFuture keeps one wrong date from closing a database's windows far ahead
// of the clock, since they are never reopened. An export names its own windows.
func (r *replayCommand) refuseFuture(articles []stream.Article) error {
	tomorrow := time.Now().Add(24 * time.Hour) // allows for a wrong time zone
	i := slices.IndexFunc(articles, func(a stream.Article) bool { return a.FirstWindow.IsZero() && a.Available().After(tomorrow) })
	if i < 0 || !r.Until.IsZero() {
		return nil
	}
	return fmt.Errorf("article %.80q is dated %s, and a database with windows closed up to then could take no news before it; "+
		"correct the date, or say where to stop with --until", articles[i].ID, articles[i].Available().Format(time.RFC3339))
}

// assignDesks gives each article a desk, and returns the desks' settings.
func (r *replayCommand) assignDesks(cfg *config.Config, articles []stream.Article) (map[string]lineage.Settings, error) {
	desks, fallback := map[string]lineage.Settings{}, config.DefaultDesk
	for _, d := range cfg.Desks {
		desks[d.Name] = d.Lineage()
	}
	if len(cfg.Desks) == 1 {
		fallback = cfg.Desks[0].Name
	}
	// An export needs no fields, so they cannot be the default.
	mapped := slices.ContainsFunc(cfg.Desks, func(d config.Desk) bool { return d.Name == fallback && d.Kafka.Fields != stream.Fields{} })
	for i := range articles {
		a := &articles[i]
		if a.Desk == "" && mapped && r.fields == (stream.Fields{}) {
			return nil, fmt.Errorf("the desk %s has fields of its own; pass --desk %[1]s to read the articles with them", fallback)
		}
		a.Desk = cmp.Or(a.Desk, fallback)
		if _, known := desks[a.Desk]; known {
			continue
		}
		if r.config != "" {
			return nil, fmt.Errorf("%s has no desk %q, which article %q is for; choose one with --desk, add it, or replay without --config", r.config, a.Desk, a.ID)
		}
		desks[a.Desk] = lineage.Settings{Desk: a.Desk, Window: cfg.Desks[0].Window, ArticleEvents: cfg.Desks[0].ArticleEvents}
	}
	return desks, nil
}

// overrideWindow adds the window flags, and returns what lays those that were
// given over a desk's own settings.
func overrideWindow(flags *pflag.FlagSet) func(*window.Settings) {
	addWindowFlags(flags, new(window.Defaults()))
	return func(s *window.Settings) {
		var own pflag.FlagSet
		addWindowFlags(&own, s)
		own.VisitAll(func(f *pflag.Flag) {
			if given := flags.Lookup(f.Name); given.Changed {
				_ = f.Value.Set(given.Value.String()) // it has been parsed once
			}
		})
	}
}
