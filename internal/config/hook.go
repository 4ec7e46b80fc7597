package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/notify"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
)

type hook struct {
	notify.Hook
	at node
}

func (f *file) readHook(n node) error {
	h, alerts := hook{at: n}, true
	addType := func(text string) error {
		t, err := lineage.ParseType(text)
		h.Filter.Types = append(h.Filter.Types, t)
		return err
	}
	addFollowed := func(text string) error {
		text = strings.ToLower(text)
		if text != newsroom.Pinned && text != newsroom.Watched && !lineage.IsID(text) {
			return fmt.Errorf("%q is not %s, %s or the id of a thread, as the thread's page gives it", text, newsroom.Pinned, newsroom.Watched)
		}
		h.Filter.Follow = append(h.Filter.Follow, text)
		return nil
	}
	read := mapping(secret("url", &h.URL), secret("secret", &h.Secret), secret("token", &h.Token), keys{
		"name":         scalar(setText(&h.Name)),
		"preset":       scalar(setChoice(&h.Preset, notify.Presets()...)),
		"chat":         scalar(setText(&h.Chat)),
		"page":         scalar(setText(&h.Page)),
		"briefing":     scalar(h.Briefing.Set),
		"alerts":       scalar(setBool(&alerts)),
		"types":        list(scalar(commas(addType))),
		"desks":        list(scalar(commas(addText(&h.Filter.Desks)))),
		"tags":         list(scalar(commas(addText(&h.Filter.Tags)))),
		"languages":    list(scalar(commas(AddLanguage(&h.Filter.Languages)))),
		"counterparts": scalar(setChoice(&h.Filter.Counterparts, notify.Once, notify.Each)),
		"follow":       list(scalar(commas(addFollowed))),
		"publishers":   scalar(setCount(&h.Filter.Publishers)),
		"relevance":    scalar(SetScore(&h.Filter.Relevance)),
		"novelty":      scalar(SetScore(&h.Filter.Novelty)),
	})
	if n.Kind == yaml.ScalarNode {
		read = secret("url", &h.URL)["url"]
	}
	err := read(n)
	h.Filter.NoEvents = !alerts
	f.hooks = append(f.hooks, h)
	return err
}

// AddLanguage returns a function that adds a language's code to a list.
func AddLanguage(codes *[]string) func(string) error {
	return func(text string) error {
		code := stream.LangCode(text)
		if code == "" {
			return fmt.Errorf("%q is not a language; give its code, such as en or pl", text)
		}
		*codes = append(*codes, code)
		return nil
	}
}

func (f *file) settleHooks(o Overrides) (err error) {
	for _, address := range o.Hooks {
		f.hooks = append(f.hooks, hook{Hook: notify.Hook{URL: notify.Secret(address)}})
	}
	for _, h := range f.hooks {
		h.Secret = cmp.Or(h.Secret, notify.Secret(o.HookSecret))
		f.Hooks, err = notify.Add(f.Hooks, h.Hook)
		if err == nil {
			err = f.checkFilter(h.Filter)
		}
		if err != nil {
			return h.at.locate(err)
		}
	}
	return f.setBriefing(o.Briefing)
}

// setBriefing gives a time to every chat hook that has none of its own.
func (f *file) setBriefing(text string) error {
	if text == "" {
		return nil
	}
	var at notify.Daily
	if err := at.Set(text); err != nil {
		return fmt.Errorf("--briefing: %w", err)
	}
	if !slices.ContainsFunc(f.Hooks, notify.Hook.IsChat) {
		return errors.New("--briefing needs a Slack, Discord, Telegram or ntfy hook; give one with --hook")
	}
	for i, h := range f.Hooks {
		if h.IsChat() {
			f.Hooks[i].Briefing = cmp.Or(h.Briefing, at)
		}
	}
	return nil
}

// checkFilter refuses names that match nothing, since a typo would silence a hook.
func (f *file) checkFilter(filter notify.Filter) error {
	for _, name := range filter.Desks {
		if !containsFold(f.deskNames(), name) {
			return fmt.Errorf("one of its desks is not one of %s", strings.Join(f.deskNames(), ", "))
		}
	}
	var tags []string
	for _, d := range f.Desks {
		for _, w := range d.Watchlist {
			tags = append(tags, w.Tag)
		}
	}
	for _, tag := range filter.Tags {
		if !containsFold(tags, tag) {
			return errors.New("one of its tags is in no watchlist")
		}
	}
	return nil
}
