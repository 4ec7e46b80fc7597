package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/http/httpguts"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/stream/kafka"
	"github.com/trackerd/trackerd/stream/rss"
	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/island"
)

// A Desk is a set of sources that are clustered together.
type Desk struct {
	Name      string
	Window    window.Settings
	Watchlist []lineage.Watch
	Feeds     rss.Settings
	Kafka     kafka.Settings

	ArticleEvents lineage.ArticleEvents
}

// Lineage returns the settings that decide the desk's events.
func (d Desk) Lineage() lineage.Settings {
	return lineage.Settings{Desk: d.Name, Window: d.Window, Watchlist: d.Watchlist, ArticleEvents: d.ArticleEvents}
}

func (d Desk) hasSources() bool { return len(d.Feeds.Subscriptions)+len(d.Kafka.Topics) > 0 }

// A draft is a desk whose feed lists are not yet sorted into desks.
type draft struct {
	Desk
	at      node
	listed  []rss.Subscription
	folders bool
}

func (d *draft) keys() keys {
	w := &d.Window
	return keys{
		"feeds":          list(scalar(d.addFeed)),
		"opml":           list(path(d.addOPML)),
		"folders":        scalar(setBool(&d.folders)),
		"poll":           scalar(d.setPoll),
		"user_agent":     scalar(d.setUserAgent),
		"kafka":          mapping(d.kafkaKeys()),
		"fields":         d.readFields,
		"watchlist":      entries(d.readWatch),
		"article_events": scalar(setChoice(&d.ArticleEvents, lineage.ArticleChoices()...)),
		"window":         scalar((*Duration)(&w.Length).Set),
		"hop":            scalar((*Duration)(&w.Hop).Set),
		"method":         scalar(setChoice(&w.Method, window.Stories, window.Islands)),
		"variant":        scalar(setChoice(&w.Variant, island.L, island.N)),
		"ts":             scalar(setNumber(&w.Ts)),
		"depth":          scalar(setCount(&w.Depth)),
		"pretokenized":   scalar(setBool(&w.Pretokenized)),
	}
}

func (d *draft) kafkaKeys() keys {
	return keys{"in": list(scalar(commas(d.addTopic))), "group": scalar(setText(&d.Kafka.Group))}
}

func (d *draft) addFeed(address string) error {
	if strings.Contains(address, " http://") || strings.Contains(address, " https://") {
		return errors.New(`several addresses run together; put each on its own line, after "- "`)
	}
	address, err := rss.CheckURL(address)
	d.Feeds.Subscriptions = append(d.Feeds.Subscriptions, rss.Subscription{URL: address})
	return err
}

func (d *draft) addOPML(name string) error {
	listed, err := rss.ReadOPML(name)
	d.listed = append(d.listed, listed...)
	return err
}

func (d *draft) addTopic(topic string) error {
	if !slices.Contains(d.Kafka.Topics, topic) {
		d.Kafka.Topics = append(d.Kafka.Topics, topic)
	}
	return checkTopic(topic)
}

func (d *draft) setPoll(text string) error {
	if err := (*Duration)(&d.Feeds.Interval).Set(text); err != nil {
		return err
	}
	return checkPoll(d.Feeds.Interval)
}

func (d *draft) setUserAgent(text string) error {
	if !httpguts.ValidHeaderFieldValue(text) {
		return errors.New("a user agent is one line of text")
	}
	d.Feeds.UserAgent = text
	return nil
}

func checkPoll(interval time.Duration) error {
	if interval < time.Second {
		return errors.New("poll no more often than every 1s")
	}
	return nil
}

func (d *draft) readFields(n node) error {
	f := &d.Kafka.Fields
	known := keys{
		"date_order": scalar(setChoice(&f.DateOrder, stream.DayFirst, stream.MonthFirst)),
		"timezone": scalar(func(zone string) error {
			f.Timezone = zone
			return f.Validate()
		}),
	}
	for _, field := range []string{"id", "published", "title", "body", "url", "source", "lang", "seen"} {
		known[field] = scalar(func(name string) error { return f.Set(field + "=" + name) })
	}
	return mapping(known)(n)
}

func (d *draft) readWatch(n node) error {
	w := lineage.Watch{Tag: n.key}
	read := func(names node) error {
		if names.Kind == yaml.SequenceNode { // where a name may hold a comma
			return list(scalar(addText(&w.Names)))(names)
		}
		return list(scalar(commas(addText(&w.Names))))(names)
	}
	if n.Kind == yaml.MappingNode {
		read = mapping(keys{"names": read, "publishers": scalar(setCount(&w.Publishers))})
	}
	if err := read(n); err != nil {
		return err
	}
	if len(w.Names) == 0 {
		return errors.New("a tag needs names to look for, as in AAPL: [Apple, Tim Cook]")
	}
	inherited := func(other lineage.Watch) bool { return strings.EqualFold(other.Tag, w.Tag) }
	d.Watchlist = append(slices.DeleteFunc(d.Watchlist, inherited), w)
	return nil
}

func (f *file) readDesk(n node) error {
	d := f.newDraft(n.key, &f.common)
	d.at = n
	return mapping(d.keys())(n)
}

func (f *file) settleDesks(o Overrides) error {
	for _, d := range f.drafts {
		if err := d.override(o); err != nil {
			return err
		}
		d.Kafka.Cluster, d.Kafka.Window, d.Kafka.Hop = f.Kafka, d.Window.Length, d.Window.Hop
		d.Kafka.Group = cmp.Or(d.Kafka.Group, "trackerd-"+d.Name)
		if err := f.checkDesk(d.Desk); err != nil {
			return d.at.locate(err)
		}
		f.Desks = append(f.Desks, d.Desk)
	}
	err := f.common.override(o)
	f.defaults = f.common.Desk
	f.defaults.Feeds.Subscriptions, f.defaults.Kafka = nil, kafka.Settings{}
	return err
}

func (d *draft) override(o Overrides) error {
	if o.Window != nil {
		o.Window(&d.Window)
	}
	if err := d.setUserAgent(cmp.Or(o.UserAgent, d.Feeds.UserAgent)); err != nil {
		return fmt.Errorf("--user-agent: %w", err)
	}
	d.ArticleEvents = cmp.Or(o.ArticleEvents, d.ArticleEvents)
	d.Feeds.Interval = *cmp.Or(o.Poll, &d.Feeds.Interval)
	d.Feeds.Window = d.Window.Length
	return nil
}

func (c *Config) checkDesk(d Desk) error {
	if err := cmp.Or(CheckWindow(d.Window), checkPoll(d.Feeds.Interval)); err != nil {
		return err
	}
	written := slices.IndexFunc(d.Kafka.Topics, func(topic string) bool { return topic == c.KafkaOut.Events || topic == c.KafkaOut.Articles })
	switch {
	case d.Name == "" || deskName(d.Name) != strings.ToLower(d.Name):
		return fmt.Errorf("a desk's name is words joined by - or _, which %q is not", d.Name)
	case len(d.Kafka.Topics) > 0 && len(c.Kafka.Brokers) == 0:
		return errNoBrokers
	case written >= 0:
		return fmt.Errorf("the topic %s is both read and written; send events to another", d.Kafka.Topics[written])
	case d.ArticleEvents.On() && d.Window.Method != window.Stories:
		return errors.New("article events need the method stories, since an article may be in several islands")
	case c.Retention != 0 && c.Retention < d.Window.Length:
		return fmt.Errorf("a retention of %s is shorter than the window", (*Duration)(&c.Retention))
	}
	return nil
}

func (f *file) deskNames() (names []string) {
	for _, d := range f.Desks {
		names = append(names, d.Name)
	}
	return names
}
