package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/daemon"
	"github.com/trackerd/trackerd/internal/demo"
	"github.com/trackerd/trackerd/window"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Track feeds and Kafka topics, serve the pages, and send events",
		Long: `Track feeds and Kafka topics, serve the pages, and send events.

Each flag but --demo has a variable, such as TRACKERD_KAFKA_IN for --kafka-in.
Flags override variables, and both override the config file; sources and hooks
are added to the file's. Two secrets have only variables: TRACKERD_TOKEN guards
the pages, and TRACKERD_HOOK_SECRET signs hooks. SIGHUP reloads the config.`,
		Example: `  trackerd run                    # asks for sources on the page
  trackerd run --demo
  trackerd run --opml subscriptions.opml --hook https://example.org/alerts
  trackerd run --kafka-brokers localhost:9092 --kafka-in news --kafka-out topics
  trackerd run --config trackerd.yaml --desk markets
  trackerd run --db backtest.db   # only shows it, unless it has feeds from the page and no hooks`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	isDemo := flags.Bool("demo", false, "track an invented newswire, with no network")
	dryRun := flags.Bool("dry-run", false, "check the config, list its desks and hooks, and exit")
	c := addRunFlags(flags)
	for _, name := range []string{"dry-run", "config", "desk", "feed", "opml", "kafka-in"} {
		cmd.MarkFlagsMutuallyExclusive("demo", name)
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *isDemo {
			return runDemo(cmd, c)
		}
		var names []string
		flags.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		if err := setFromEnv(flags, names...); err != nil {
			return err
		}
		if *dryRun {
			return showConfig(cmd.OutOrStdout(), c)
		}
		return runDaemon(cmd, c, false)
	}
	return cmd
}

func addRunFlags(flags *pflag.FlagSet) *configFlags {
	c := addConfigFlags(flags)
	c.Connects = true
	flags.StringSliceVar(&c.Desks, "desk", nil, "run only the desks with these `names`")
	flags.StringArrayVar(&c.Feeds, "feed", nil, "the `URL` of a feed, or of a site that advertises one; may be repeated")
	flags.StringArrayVar(&c.OPML, "opml", nil, "an OPML `file` of feeds; may be repeated")
	flags.BoolVar(&c.Folders, "folders", false, "make a desk of each folder in the OPML files")
	flags.Var(optional(&c.Poll), "poll", "the time between polls of a feed (default 1m)")
	c.addUserAgentFlag(flags)
	flags.StringSliceVar(&c.KafkaBrokers, "kafka-brokers", nil, "Kafka's brokers, as `host:port`,...")
	flags.StringSliceVar(&c.KafkaIn, "kafka-in", nil, "the `topics` to read articles from")
	flags.StringVar(&c.KafkaOut.Events, "kafka-out", "", "the `topic` to write every event to")
	addArticleEventsFlag(flags, &c.ArticleEvents)
	flags.StringVar(&c.KafkaOut.Articles, "kafka-articles-out", "", "the `topic` to write articles' events to, apart from the others")
	flags.StringArrayVar(&c.Hooks, "hook", nil, "a `URL` for the emerged, surged and revived events; may be repeated")
	flags.StringVar(&c.Briefing, "briefing", "", "send chat hooks the briefing daily at this `time`, as 07:30 or \"07:30 Europe/London\"")
	flags.StringVar(&c.Listen, "listen", "", "the `host:port` of the pages (default "+config.DefaultListen+")")
	flags.Var(optional(&c.Retention), "retention", "delete history older than this (default 0, which keeps it all)")
	c.Window = overrideWindow(flags)
	return c
}

// runDemo takes no database, source or sink from variables, since those are
// there for real news.
func runDemo(cmd *cobra.Command, c *configFlags) error {
	if err := setFromEnv(cmd.Flags(), "listen", "log-level", "log-format"); err != nil {
		return err
	}
	if c.DB == "" {
		dir, err := os.MkdirTemp("", "trackerd-demo-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		c.DB = filepath.Join(dir, "demo.db")
	}
	override := c.Window
	c.Desks = []string{demo.Desk}
	c.Window = func(s *window.Settings) {
		*s = demo.Window()
		override(s)
	}
	return runDaemon(cmd, c, true)
}

func runDaemon(cmd *cobra.Command, c *configFlags, isDemo bool) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second signal kills at once
	settings, err := c.read()
	if err != nil {
		return err
	}
	if os.Getenv("GOGC") == "" {
		// A daemon is sized by its peak, and most of its heap has no pointers to follow.
		debug.SetGCPercent(40)
	}
	show := !isDemo && c.onlyNamesDatabase()
	var reloads <-chan daemon.Reload
	if isDemo { // it has nothing to reload, and should not outlive its terminal
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
	} else {
		reloads = reloadOnHangup(ctx, c.read)
	}
	return daemon.Run(ctx, settings, daemon.Options{
		Version: version(), Log: newLogger(cmd), Demo: isDemo, Show: show, Tasks: tasks(), Reload: reloads,
		Ready: func(url string) { fmt.Fprintf(cmd.OutOrStdout(), "Open %s\n", url) },
	})
}

func reloadOnHangup(ctx context.Context, load func() (*config.Config, error)) <-chan daemon.Reload {
	hangups, reloads := make(chan os.Signal, 1), make(chan daemon.Reload)
	signal.Notify(hangups, syscall.SIGHUP)
	go func() {
		for range hangups {
			settings, err := load()
			select {
			case reloads <- daemon.Reload{Config: settings, Err: err}:
			case <-ctx.Done():
				return
			}
		}
	}()
	return reloads
}
