package main

import (
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/stream/rss"
)

func newFeedsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "feeds",
		Short: "List the feeds in a config or an OPML file, or try each one",
		Example: `  trackerd feeds list --opml subscriptions.opml
  trackerd feeds check --opml configs/english.opml
  trackerd feeds check https://example.org/rss.xml`,
	}
	c := addConfigFlags(cmd.PersistentFlags())
	cmd.PersistentFlags().Lookup("db").Hidden = true
	cmd.PersistentFlags().StringArrayVar(&c.OPML, "opml", nil, "an OPML `file` of feeds; may be repeated")
	c.addUserAgentFlag(cmd.PersistentFlags())
	withFeeds := func(run func(*cobra.Command, []listedFeed) error) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, args []string) error {
			c.Feeds = args
			cfg, err := c.load(cmd.Flags())
			if err != nil {
				return err
			}
			feeds := distinctFeeds(cfg.Desks)
			if len(feeds) == 0 {
				return errors.New("no feeds; name some with --opml or --config")
			}
			return run(cmd, feeds)
		}
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "list",
		Short: "Print the feeds' URLs, one a line, with no network use",
		Args:  cobra.NoArgs,
		RunE:  withFeeds(listFeeds),
	}, &cobra.Command{
		Use:   "check [URL...]",
		Short: "Fetch each feed once, and say what it holds or why it failed",
		RunE:  withFeeds(checkFeeds),
	})
	return cmd
}

// A listedFeed is a subscription of the first desk that has it.
type listedFeed struct {
	rss.Subscription
	userAgent string
}

func distinctFeeds(desks []config.Desk) (feeds []listedFeed) {
	listed := map[string]bool{}
	for _, desk := range desks {
		for _, s := range desk.Feeds.Subscriptions {
			if !listed[s.URL] {
				feeds = append(feeds, listedFeed{s, desk.Feeds.UserAgent})
				listed[s.URL] = true
			}
		}
	}
	return feeds
}

func listFeeds(cmd *cobra.Command, feeds []listedFeed) error {
	for _, feed := range feeds {
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), terminal.Line(feed.URL)); err != nil {
			return err
		}
	}
	return nil
}

func checkFeeds(cmd *cobra.Command, feeds []listedFeed) error {
	client := rss.NewClient(version())
	checks := make([]feedCheck, len(feeds))
	var fetches sync.WaitGroup
	for i, feed := range feeds {
		fetches.Go(func() { checks[i] = newFeedCheck(client.Fetch(cmd.Context(), feed.URL, feed.userAgent)) })
	}
	fetches.Wait()

	table := terminal.NewTable(
		terminal.Column{Title: "STATUS"}, terminal.Column{Title: "ITEMS", Right: true}, terminal.Column{Title: "NEWEST"},
		terminal.Column{Title: "FEED", Shrink: true}, terminal.Column{Title: "NOTE", Shrink: true},
	)
	failed := 0
	for i, c := range checks {
		table.Row(c.status, c.items, c.newest, feeds[i].Name(c.title, i+1), c.note)
		if c.status == feedFailed {
			failed++
		}
	}
	if err := table.Write(cmd.OutOrStdout()); err != nil || failed == 0 {
		return err
	}
	return fmt.Errorf("%d of %d feeds failed", failed, len(feeds))
}

const feedFailed = "failed"

// A feedCheck is a row of the table, so that no feed's articles are kept.
type feedCheck struct{ status, items, newest, title, note string }

func newFeedCheck(feed *rss.Feed, err error) feedCheck {
	const staleAfter = 30 * 24 * time.Hour
	if err != nil {
		return feedCheck{status: feedFailed, note: err.Error()}
	}
	c := feedCheck{status: "ok", items: strconv.Itoa(len(feed.Articles)), title: feed.Title}
	var newest time.Time
	undated := 0
	for _, a := range feed.Articles {
		if a.Published.IsZero() {
			undated++
		} else if a.Published.After(newest) {
			newest = a.Published
			c.newest = a.Published.Format("2006-01-02 15:04Z")
		}
	}
	switch {
	case len(feed.Articles) == 0:
		c.status = "empty"
	case len(feed.Skipped) > 0:
		c.status = "partial"
		c.note = feed.Skipped[0].Error()
	case undated > 0:
		c.note = fmt.Sprintf("%d with no usable date will take their arrival time", undated)
	case time.Since(newest) > staleAfter:
		c.status = "stale"
	}
	return c
}
