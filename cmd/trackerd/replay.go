package main

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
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
	if r.overrides.ArticleEvents.On() && !slices.ContainsFunc(cfg.Desks, config.Desk.FilesArticles) {
		cmd.PrintErrln("trackerd: no desk has a watchlist, so no article is watched; name one with --config, or pass --article-events all")
	}
	in := newReplayInput(r, cfg)
	defer in.Close()
	if err := in.read(cmd, names); err != nil {
		return err
	}
	if r.db != "" {
		r.Store, err = store.Open(r.db, store.Write)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, r.Store.Close()) }()
	}
	r.Settings = func(desk string) lineage.Settings { return in.desks[desk] }
	r.Events = cmd.OutOrStdout()
	if !term.IsTerminal(int(os.Stdout.Fd())) { // events on the screen would tear the bar
		progress := terminal.NewProgress(cmd.ErrOrStderr(), "replaying", int64(in.dated))
		defer progress.Done()
		r.Progress = progress.Add
	}
	return cmp.Or(tracker.Replay(cmd.Context(), in.articles, r.ReplayOptions), r.err())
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
