// Package config reads the YAML file, lays the flags over it, and fills each
// package's own settings. No error of its own quotes a secret.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/trackerd/trackerd/internal/notify"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream/kafka"
	"github.com/trackerd/trackerd/stream/rss"
	"github.com/trackerd/trackerd/window"
)

// The defaults.
const (
	DefaultDB     = "trackerd.db"
	DefaultListen = "127.0.0.1:8080"
)

// A Config is all that one daemon needs to know, checked.
type Config struct {
	DB        string
	Listen    string
	Token     string
	Retention time.Duration // zero keeps everything
	Desks     []Desk        // at least one
	Kafka     kafka.Cluster
	KafkaOut  notify.KafkaTopics
	Hooks     []notify.Hook

	defaults Desk     // for one that is named on the pages
	only     []string // the desks that --desk keeps
	idleSink error    // found before --desk leaves any desk out
}

// CheckSinks refuses a sink that a daemon would have nothing to send to.
func (c *Config) CheckSinks() error { return c.idleSink }

// UserAgent returns the top level's name to give feeds' servers, or "" for trackerd's own.
func (c *Config) UserAgent() string { return c.defaults.Feeds.UserAgent }

// Overrides are what flags and variables say. A value that is set replaces the
// file's, except that sources and hooks are added to the file's.
type Overrides struct {
	DB, Listen, Token string
	UserAgent         string
	Retention, Poll   *time.Duration
	Window            func(*window.Settings) // applied to every desk

	Desks        []string // the only desks to keep; a single one takes the sources below
	Feeds, OPML  []string
	Folders      bool
	KafkaIn      []string
	KafkaBrokers []string
	KafkaOut     notify.KafkaTopics

	ArticleEvents lineage.ArticleEvents // for every desk

	Hooks      []string
	Briefing   string // the time of day, for every chat hook that has none of its own
	HookSecret string // for every hook that has none of its own

	// Connects is set by a command that serves or sends. For the others, the
	// hooks, the token and Kafka's login are passed over, so that a backup or a
	// backtest needs none of the daemon's secrets.
	Connects bool
}

// Load reads the file at path, if one is named, and applies the overrides.
func Load(path string, o Overrides) (*Config, error) {
	f := &file{
		connects: o.Connects,
		Config:   Config{DB: DefaultDB, Listen: DefaultListen},
		common:   draft{Desk: Desk{Name: lineage.DefaultDesk, Window: window.Defaults(), Feeds: rss.Settings{Interval: rss.DefaultInterval}}},
	}
	if path != "" {
		if err := f.read(path); err != nil {
			return nil, err
		}
	}
	if err := f.setListen(cmp.Or(o.Listen, f.Listen)); err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	f.DB = cmp.Or(o.DB, f.DB)
	f.Token = cmp.Or(o.Token, f.Token)
	f.Retention = *cmp.Or(o.Retention, &f.Retention)
	// Hooks may name any desk, so they are checked before some are left out.
	for _, step := range []func(Overrides) error{f.settleKafka, f.addSources, f.settleDesks, f.settleHooks, f.findIdleSink, f.keepDesks} {
		if err := step(o); err != nil {
			return nil, err
		}
	}
	return &f.Config, nil
}

func (f *file) settleKafka(o Overrides) error {
	if len(o.KafkaBrokers) > 0 {
		f.Kafka.Brokers = nil
		for _, broker := range o.KafkaBrokers {
			if err := f.addBroker(broker); err != nil {
				return fmt.Errorf("--kafka-brokers: %w", err)
			}
		}
	}
	if o.KafkaOut.Events != "" {
		if err := setTopic(&f.KafkaOut.Events)(o.KafkaOut.Events); err != nil {
			return fmt.Errorf("--kafka-out: %w", err)
		}
	}
	if o.KafkaOut.Articles != "" {
		if err := setTopic(&f.KafkaOut.Articles)(o.KafkaOut.Articles); err != nil {
			return fmt.Errorf("--kafka-articles-out: %w", err)
		}
	}
	if out := f.KafkaOut; out.Articles != "" && out.Articles == out.Events {
		return f.kafkaAt.locate(errors.New("articles' events go to the topic of the others by default; give them another, or none"))
	}
	if len(f.Kafka.Brokers) > 0 {
		_, err := f.Kafka.Client()
		return f.kafkaAt.locate(err)
	}
	if f.KafkaOut != (notify.KafkaTopics{}) {
		return f.kafkaAt.locate(errNoBrokers)
	}
	return nil
}

var errNoBrokers = errors.New("a Kafka topic needs brokers; give --kafka-brokers, or brokers under kafka")

func (f *file) keepDesks(o Overrides) error {
	for _, name := range o.Desks {
		if _, err := Choose(name, f.deskNames()...); err != nil {
			return fmt.Errorf("--desk: %w", err)
		}
	}
	f.only = o.Desks
	f.Desks = slices.DeleteFunc(f.Desks, func(d Desk) bool { return !f.runs(d.Name) })
	return nil
}
