package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/notify"
	"github.com/trackerd/trackerd/internal/remote"
	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

type historyArgs struct {
	Filter notify.Filter
	Span   time.Duration
}

var historyQuery = remote.Query[historyArgs, notify.History]{
	Name: "hooks-preview",
	Do: func(_ context.Context, db *store.Store, a historyArgs) (notify.History, error) {
		return a.Filter.History(db, a.Span)
	},
}

func newHooksPreviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "preview [HOOK]",
		Short: "Show what a hook or a filter would have sent over the stored history",
		Long: `Preview prints the messages that a hook would have sent, and how many that is a
day. It sends nothing. Flags replace parts of the named hook, or with no name,
of a Slack hook with the default filter.`,
		Example: `  trackerd hooks preview --config trackerd.yaml pager --since 7d
  trackerd hooks preview --db month.db --type emerged --publishers 6
  trackerd hooks preview --db month.db --tag NVDA --novelty 0.8
  trackerd hooks preview --db month.db --preset telegram --json`,
		Args: cobra.MaximumNArgs(1),
	}
	var (
		flags  = cmd.Flags()
		c      = addConfigFlags(flags)
		types  = flags.StringSlice("type", nil, "only these event `types` (default emerged,surged,revived)")
		desks  = flags.StringSlice("desk", nil, "only the desks with these `names`")
		tags   = flags.StringSlice("tag", nil, "only topics or articles with one of these watchlist `tags`")
		fewest = flags.Int("publishers", 0, "only stories that reach this many publishers")
		asJSON = flags.Bool("json", false, "print each request's body, one a line")
		preset notify.Preset
		span   time.Duration

		relevance, novelty float64
		languages          []string
		counterparts       notify.Counterparts
	)
	flags.Var(oneOf(&preset, notify.Presets()...), "preset", "the service to write for")
	flags.Var(oneOf(&counterparts, notify.Once, notify.Each), "counterparts", "alerts for one story in several languages (default once for a chat)")
	flags.Func("lang", "only stories in this `language`, such as en; may be repeated", config.AddLanguage(&languages))
	flags.Func("relevance", "only articles with this `score` for a tag, from 0 to 1", config.SetScore(&relevance))
	flags.Func("novelty", "only articles with this `score`, from 0 to 1; a first report has about 0.8", config.SetScore(&novelty))
	flags.Var(duration(&span), "since", "only this much of the latest history, such as 7d")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		c.Connects = len(names) > 0
		cfg, err := c.load(flags)
		if err != nil {
			return err
		}
		hooks := []notify.Hook{{Preset: notify.Slack}}
		if len(names) > 0 {
			hooks, err = namedHooks(cfg, names)
			if err != nil {
				return err
			}
		}
		hook := hooks[0]
		hook.Preset = cmp.Or(preset, hook.Preset)
		hook.Filter, err = overrideFilter(hook.Filter, *types, *desks, *tags)
		if err != nil {
			return err
		}
		hook.Filter.Counterparts = cmp.Or(counterparts, hook.Filter.Counterparts)
		if len(languages) > 0 {
			hook.Filter.Languages = languages
		}
		if flags.Changed("publishers") {
			hook.Filter.Publishers = *fewest
		}
		if flags.Changed("relevance") {
			hook.Filter.Relevance = relevance
		}
		if flags.Changed("novelty") {
			hook.Filter.Novelty = novelty
		}
		hook.Filter, err = hook.Filter.For(hook.Preset)
		if err != nil {
			return err
		}
		history, err := historyQuery.Run(cmd.Context(), cfg.DB, historyArgs{hook.Filter, span})
		if err != nil {
			return err
		}
		messages, err := hook.Preview(history.Events)
		if err != nil {
			return err
		}
		defer fmt.Fprintln(cmd.ErrOrStderr(), previewSummary(history, len(messages)))
		return printMessages(cmd.OutOrStdout(), messages, *asJSON)
	}
	return cmd
}

func overrideFilter(f notify.Filter, types, desks, tags []string) (_ notify.Filter, err error) {
	if len(desks) > 0 {
		f.Desks = desks
	}
	if len(tags) > 0 {
		f.Tags = tags
	}
	if len(types) > 0 {
		f.Types = make([]lineage.Type, len(types))
	}
	for i, name := range types {
		f.Types[i], err = lineage.ParseType(name)
		if err != nil {
			return f, err
		}
	}
	return f, nil
}

func printMessages(w io.Writer, messages []notify.Message, asJSON bool) error {
	out := bufio.NewWriter(w)
	for _, m := range messages {
		if asJSON {
			fmt.Fprintf(out, "%s\n", m.Body)
		} else {
			fmt.Fprintf(out, "%s\n\n", terminal.Lines(m.Text))
		}
	}
	return out.Flush()
}

func previewSummary(h notify.History, messages int) string {
	if h.To.IsZero() {
		return "The database holds no events yet."
	}
	summary := fmt.Sprintf("From %s to %s: events %d, messages %d", formatTime(h.From), formatTime(h.To), len(h.Events), messages)
	if days := h.To.Sub(h.From).Hours() / 24; days >= 1 {
		summary += fmt.Sprintf(" (%.1f a day)", float64(messages)/days)
	}
	return summary
}
