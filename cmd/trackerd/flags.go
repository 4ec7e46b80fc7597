package main

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/window"
	"github.com/trackerd/trackerd/window/island"
)

// rubricMethod is the one method that only a batch can run.
const rubricMethod window.Method = "rubric"

// addWindowFlags binds all the window flags to s, whose values are the
// defaults. Call config.CheckWindow once they are parsed.
func addWindowFlags(flags *pflag.FlagSet, s *window.Settings) {
	flags.Var(duration(&s.Length), "window", "the length of a window")
	flags.Var(duration(&s.Hop), "hop", "the time from one window's end to the next")
	addMethodFlags(flags, s)
}

// addMethodFlags binds the flags that say how to cluster. A batch command may
// pass rubricMethod as a further choice.
func addMethodFlags(flags *pflag.FlagSet, s *window.Settings, further ...window.Method) {
	methods := append([]window.Method{window.Stories, window.Islands}, further...)
	flags.Var(oneOf(&s.Method, methods...), "method", "how to cluster")
	flags.Var(oneOf(&s.Variant, island.L, island.N), "variant", "islands: a member holds both terms of a link (L), or any term (N)")
	flags.Float64Var(&s.Ts, "ts", s.Ts, "islands: the size threshold, as a count of articles or a share below 1")
	flags.IntVar(&s.Depth, "depth", s.Depth, "islands: the levels of the hierarchy")
	flags.BoolVar(&s.Pretokenized, "pretokenized", s.Pretokenized, "take the whitespace-separated words as the terms, unchanged")
}

// addArticleEventsFlag binds the flag that lays a choice over every desk's own.
func addArticleEventsFlag(flags *pflag.FlagSet, events *lineage.ArticleEvents) {
	flags.Var(oneOf(events, lineage.ArticleChoices()...), "article-events", "raise an event for each article, or each that names a watchlist's tag (default none)")
}

// duration returns a flag value that also takes days and weeks, as in 7d.
func duration(d *time.Duration) pflag.Value { return (*config.Duration)(d) }

// setTime returns what sets a flag that takes a time in any of its spellings.
func setTime(t *time.Time) func(string) error {
	return func(text string) (err error) {
		*t, err = stream.ParseDate(text)
		if err == nil && t.IsZero() {
			err = errors.New("give a time that news could have, such as 2026-03-10T09:30:00Z")
		}
		return err
	}
}

// optional returns a duration flag that leaves *d nil unless it is set.
func optional(d **time.Duration) pflag.Value { return optionalDuration{new(config.Duration), d} }

type optionalDuration struct {
	*config.Duration
	target **time.Duration
}

func (o optionalDuration) Set(text string) error {
	*o.target = (*time.Duration)(o.Duration)
	return o.Duration.Set(text)
}

// oneOf returns a flag value that takes one of the choices, in any letter case.
func oneOf[T ~string](value *T, choices ...T) pflag.Value { return choice[T]{value, choices} }

type choice[T ~string] struct {
	value   *T
	choices []T
}

func (c choice[T]) String() string { return string(*c.value) }

func (c choice[T]) Set(text string) (err error) {
	*c.value, err = config.Choose(text, c.choices...)
	return err
}

func (c choice[T]) Type() string {
	names := make([]string, len(c.choices))
	for i, name := range c.choices {
		names[i] = string(name)
	}
	return strings.Join(names, "|")
}
