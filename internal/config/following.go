package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream/rss"
)

// spareDesk takes added feeds when every desk of the config reads only Kafka.
const spareDesk = "feeds"

const longestDeskName = 60 // characters, of one that is named on the pages

// HasSources reports whether the config itself names anything to read.
func (c *Config) HasSources() bool { return slices.ContainsFunc(c.Desks, Desk.hasSources) }

// takesFeeds is false for a desk on its articles' own time, which one feed
// would move to the wall clock.
func (d Desk) takesFeeds() bool { return len(d.Feeds.Subscriptions) > 0 || len(d.Kafka.Topics) == 0 }

// FeedDesk returns the desk that a feed is added to under a name as someone has
// typed it. A blank name stands for the first desk that takes feeds.
func (c *Config) FeedDesk(typed string) (Desk, error) {
	name := deskName(typed)
	if i := slices.IndexFunc(c.Desks, Desk.takesFeeds); name == "" && i >= 0 {
		return c.Desks[i], nil
	}
	if len([]rune(name)) > longestDeskName {
		return Desk{}, fmt.Errorf("a desk's name has at most %d characters", longestDeskName)
	}
	d := c.desk(cmp.Or(name, spareDesk))
	switch {
	case !c.runs(d.Name):
		return d, fmt.Errorf("--desk leaves the desk %s out; choose %s", d.Name, strings.Join(c.only, " or "))
	case !d.takesFeeds():
		return d, fmt.Errorf("the desk %s reads only Kafka, on its articles' own time; name another for feeds", d.Name)
	}
	return d, c.checkDesk(d)
}

func (c *Config) runs(desk string) bool { return len(c.only) == 0 || containsFold(c.only, desk) }

// desk returns the desk of a name, or a new one with the top level's settings.
func (c *Config) desk(name string) Desk {
	if i := indexOfDesk(c.Desks, name); i >= 0 {
		return c.Desks[i]
	}
	d := c.defaults
	d.Name = name
	return d
}

func indexOfDesk(desks []Desk, name string) int {
	return slices.IndexFunc(desks, func(d Desk) bool { return strings.EqualFold(d.Name, name) })
}

// Following returns the desks that have something to read, once the feeds that
// were added on the pages are laid over the config's. A feed in both is the config's.
func (c *Config) Following(added []store.Subscription) ([]Desk, error) {
	desks, listed := slices.Clone(c.Desks), map[string]bool{}
	for i := range desks {
		feeds := &desks[i].Feeds
		feeds.Subscriptions = slices.Clip(feeds.Subscriptions)
		for _, feed := range feeds.Subscriptions {
			listed[feed.URL] = true
		}
	}
	for _, feed := range added {
		if !feed.Active() || listed[feed.URL] || !c.runs(feed.Desk) {
			continue
		}
		i := indexOfDesk(desks, feed.Desk)
		if i < 0 {
			i = len(desks)
			desks = append(desks, c.desk(feed.Desk))
			if err := c.checkDesk(desks[i]); err != nil {
				return nil, fmt.Errorf("the desk %s, which has feeds that were added on the pages: %w", feed.Desk, err)
			}
		}
		feeds := &desks[i].Feeds
		feeds.Subscriptions = append(feeds.Subscriptions, rss.Subscription{URL: feed.URL, Title: feed.Title, PublicOnly: feed.PublicOnly})
	}
	return slices.DeleteFunc(desks, func(d Desk) bool { return !d.hasSources() }), nil
}
