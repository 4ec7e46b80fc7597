package notify

import (
	"errors"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// A Filter picks the events that a hook sends. An event must pass every field,
// and passes a list by matching any of it.
type Filter struct {
	Types      []lineage.Type // by default the alerts
	Desks      []string
	Tags       []string
	Languages  []string // ISO 639-1 codes
	Follow     []string // ids of threads, newsroom.Pinned or newsroom.Watched
	Publishers int      // the fewest that the topic may have

	// These are the least that an article may have. Either makes articles'
	// events the default type.
	Relevance, Novelty float64
	// News leaves out an article's later events, and those of old articles.
	News bool

	// Counterparts is what the hook asks for, and OneAlert is set from it and the preset.
	Counterparts Counterparts
	OneAlert     bool

	NoEvents bool // for a hook that is sent only briefings
}

// For returns the filter as a preset applies it: people hear of an article only
// while it is news, and of a story in one language only, and a program gets all that it asks for.
func (f Filter) For(p Preset) (Filter, error) {
	if f.scored() && !f.TakesArticles() {
		return f, errors.New("only articles have a novelty and a relevance; add filed to the types, or leave the types out")
	}
	f.News = p != Webhook
	f.OneAlert = f.Counterparts == Once || f.Counterparts == "" && p.service().chat != nil
	return f, nil
}

func (f Filter) scored() bool { return f.Relevance > 0 || f.Novelty > 0 }

// TakesArticles reports whether the filter may pick an article's event.
func (f Filter) TakesArticles() bool { return slices.Contains(f.rule().Types, lineage.Filed) }

func (f Filter) rule() lineage.Filter {
	rule := lineage.Filter{Types: f.Types, Tags: f.Tags, Publishers: f.Publishers, Relevance: f.Relevance, Novelty: f.Novelty, News: f.News}
	switch {
	case len(f.Types) > 0:
	case f.scored():
		rule.Types = []lineage.Type{lineage.Filed}
	default:
		rule.Types = lineage.Alerts()
	}
	return rule
}

// pick returns the alert for a logged event, or nil if the event does not pass
// or its topic is muted.
func (f Filter) pick(db *store.Store, entry store.Entry) (*alert, error) {
	rule := f.rule()
	if f.NoEvents || !slices.Contains(rule.Candidates(), entry.Type) || !passes(f.Desks, entry.Desk) {
		return nil, nil
	}
	mayHave := func(tag string) bool { return store.MayHaveTag(entry.JSON, tag) }
	if entry.Type == lineage.Filed && len(f.Tags) > 0 && !slices.ContainsFunc(f.Tags, mayHave) {
		return nil, nil // as most are, so they are not decoded
	}
	e, err := entry.Event()
	if err != nil {
		return nil, err
	}
	if _, ok := rule.Match(e); !ok {
		return nil, nil
	}
	if r := e.Data.Report; r != nil && len(f.Languages) > 0 && !slices.Contains(f.Languages, r.Lang) {
		return nil, nil
	}
	var wanted bool
	publishers := map[string]string{}
	err = db.View(func(tx *store.Tx) error {
		wanted = newsroom.Wanted(tx, e, f.Follow)
		names := tx.Publishers()
		for _, c := range citable(e) {
			publishers[c.Source] = names.Of(c.Source).Name
		}
		return nil
	})
	if !wanted {
		return nil, err
	}
	return &alert{entry.Position, e, entry.JSON, publishers}, nil
}

// shown returns an event with the type that a message gives it, which is the
// one that the filter matched it as.
func (f Filter) shown(e lineage.Event) lineage.Event {
	if as, ok := f.rule().Match(e); ok {
		e.Type = as
	} else if e.Type == lineage.Grew && e.Data.Was != nil {
		e.Type = e.Data.Was.Since // it brings an alert that was skipped
	}
	return e
}

// passes reports whether one of a filter's lists is empty, or has one of the names in any letter case.
func passes(wanted []string, names ...string) bool {
	return len(wanted) == 0 || slices.ContainsFunc(names, func(name string) bool {
		return slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(w, name) })
	})
}
