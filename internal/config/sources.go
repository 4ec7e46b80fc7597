package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream/kafka"
	"github.com/trackerd/trackerd/stream/rss"
)

// newDraft adds a desk with a parent's settings, but none of its sources.
func (f *file) newDraft(name string, parent *draft) *draft {
	d := &draft{at: parent.at, folders: parent.folders, Desk: Desk{
		Name: name, Window: parent.Window, Watchlist: slices.Clone(parent.Watchlist), ArticleEvents: parent.ArticleEvents,
		Feeds: rss.Settings{Interval: parent.Feeds.Interval, UserAgent: parent.Feeds.UserAgent},
		Kafka: kafka.Settings{Fields: parent.Kafka.Fields, Group: parent.Kafka.Group},
	}}
	f.drafts = append(f.drafts, d)
	return d
}

// named returns the desk of that name, and adds it if there is none.
func (f *file) named(name string, parent *draft) *draft {
	for _, d := range f.drafts {
		if strings.EqualFold(d.Name, name) {
			return d
		}
	}
	return f.newDraft(name, parent)
}

// addSources gives a desk to the sources at the top level, in flags and in folders.
func (f *file) addSources(o Overrides) error {
	if top := &f.common; top.hasSources() || len(top.listed) > 0 {
		d := f.named(lineage.DefaultDesk, top)
		d.Feeds.Subscriptions = append(d.Feeds.Subscriptions, top.Feeds.Subscriptions...)
		d.listed = append(d.listed, top.listed...)
		d.Kafka.Topics = append(d.Kafka.Topics, top.Kafka.Topics...)
	}
	if len(o.Feeds)+len(o.OPML)+len(o.KafkaIn) > 0 || len(f.drafts) == 0 {
		if err := f.addFlagSources(o); err != nil {
			return err
		}
	}
	var emptied []*draft
	for _, d := range f.drafts {
		for _, feed := range d.listed {
			to := d
			if name := deskName(feed.Folder); name != "" && (d.folders || o.Folders) {
				to = f.named(name, d)
			}
			to.Feeds.Subscriptions = append(to.Feeds.Subscriptions, feed)
		}
		if len(d.listed) > 0 {
			emptied = append(emptied, d)
		}
	}
	f.drafts = slices.DeleteFunc(f.drafts, func(d *draft) bool { return !d.hasSources() && slices.Contains(emptied, d) })
	return nil
}

func (f *file) addFlagSources(o Overrides) error {
	name := lineage.DefaultDesk
	if len(o.Desks) == 1 && !o.Folders {
		name = o.Desks[0]
	}
	if len(o.Desks) > 1 && !o.Folders && !containsFold(o.Desks, name) {
		return errors.New("with several desks, name their sources in the config file")
	}
	d := f.named(name, &f.common)
	for _, flag := range []struct {
		name   string
		values []string
		add    func(string) error
	}{{"--feed", o.Feeds, d.addFeed}, {"--opml", o.OPML, d.addOPML}, {"--kafka-in", o.KafkaIn, d.addTopic}} {
		for _, value := range flag.values {
			if err := flag.add(value); err != nil {
				return fmt.Errorf("%s: %w", flag.name, err)
			}
		}
	}
	return nil
}

// deskName turns a folder's name, such as "Tech & Science", into tech-science.
func deskName(folder string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(folder), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && r != '_'
	}), "-")
}
