package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/stream/file"
)

// replayInput vets a replay's articles as they are read, and finds their desks.
type replayInput struct {
	*file.Joiner
	command  *replayCommand
	cfg      *config.Config
	desks    map[string]lineage.Settings
	fallback string // the desk of the articles that name none

	dated, undated int
	firstUndated   stream.Article
}

func newReplayInput(command *replayCommand, cfg *config.Config) *replayInput {
	in := &replayInput{Joiner: file.NewJoiner(), command: command, cfg: cfg, desks: map[string]lineage.Settings{}, fallback: lineage.DefaultDesk}
	for _, d := range cfg.Desks {
		in.desks[d.Name] = d.Lineage()
	}
	if len(cfg.Desks) == 1 {
		in.fallback = cfg.Desks[0].Name
	}
	return in
}

// read takes in the named inputs. An article with no place in time is a bad record.
func (in *replayInput) read(cmd *cobra.Command, names []string) error {
	in.command.take = in.take
	_, err := in.command.readAll(cmd, names)
	switch {
	case err != nil:
		return err
	case in.dated == 0 && in.undated > 0:
		return errors.New("no article has a date, and a replay runs on dates; " +
			"name their column with --field published=NAME, or use trackerd cluster, which needs none")
	case in.dated == 0:
		cmd.PrintErrln(noArticles)
	case in.undated > 0:
		first := in.firstUndated
		in.command.faults += in.undated
		cmd.PrintErrf("trackerd: articles left out for having no usable date: %d, the first being %.80q (%.60q)\n",
			in.undated, first.ID, cmp.Or(first.Title, first.Body))
	}
	return nil
}

func (in *replayInput) take(name string, a *stream.Article) error {
	if a.Available().IsZero() {
		if in.undated == 0 {
			in.firstUndated = *a
		}
		in.undated++
		return in.Add(name, a) // it may still own an id
	}
	in.dated++
	if err := cmp.Or(in.findDesk(a), in.refuseFuture(a)); err != nil {
		return err
	}
	return in.Add(name, a)
}

// findDesk makes sure that the article's desk has settings.
func (in *replayInput) findDesk(a *stream.Article) error {
	// An export needs no fields, so they cannot be the default.
	mapped := func(d config.Desk) bool { return d.Name == in.fallback && d.Kafka.Fields != stream.Fields{} }
	if a.Desk == "" && in.command.fields == (stream.Fields{}) && slices.ContainsFunc(in.cfg.Desks, mapped) {
		return fmt.Errorf("the desk %s has fields of its own; pass --desk %[1]s to read the articles with them", in.fallback)
	}
	desk := cmp.Or(a.Desk, in.fallback)
	if _, known := in.desks[desk]; known {
		return nil
	}
	if in.command.config != "" {
		return fmt.Errorf("%s has no desk %q, which article %q is for; choose one with --desk, add it, or replay without --config", in.command.config, desk, a.ID)
	}
	in.desks[desk] = lineage.Settings{Desk: desk, Window: in.cfg.Desks[0].Window, ArticleEvents: in.cfg.Desks[0].ArticleEvents}
	return nil
}

// refuseFuture keeps one wrong date from closing a database's windows far ahead
// of the clock, since they are never reopened. An export names its own windows.
func (in *replayInput) refuseFuture(a *stream.Article) error {
	const leeway = 24 * time.Hour // allows for a wrong time zone
	if in.command.db == "" || !in.command.Until.IsZero() || !a.FirstWindow.IsZero() || time.Until(a.Available()) <= leeway {
		return nil
	}
	return fmt.Errorf("article %.80q is dated %s, and a database with windows closed up to then could take no news before it; "+
		"correct the date, or say where to stop with --until", a.ID, a.Available().Format(time.RFC3339))
}

// articles yields those that have dates, each with its desk.
func (in *replayInput) articles(yield func(*stream.Article, error) bool) {
	for a, err := range in.Articles() {
		if err != nil {
			yield(nil, err)
			return
		}
		a.Desk = cmp.Or(a.Desk, in.fallback)
		if !a.Available().IsZero() && !yield(a, nil) {
			return
		}
	}
}
