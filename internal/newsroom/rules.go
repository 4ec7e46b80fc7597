package newsroom

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/trackerd/trackerd/internal/times"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

const (
	previewPeriod = 30 * 24 * time.Hour
	mostRules     = 200 // each costs every page a search
)

// AddRule stores a watch word or a standing mute.
func AddRule(db *store.Store, rule store.Rule) (store.Rule, error) {
	rule.Search = strings.Join(strings.Fields(rule.Search), " ")
	err := db.View(func(tx *store.Tx) error {
		rules := tx.Rules()
		isSame := func(r store.Rule) bool { return r.Kind == rule.Kind && strings.EqualFold(r.Search, rule.Search) }
		switch {
		case slices.ContainsFunc(rules, isSame):
			return Invalid(fmt.Sprintf("%q is already there", rule.Search))
		case len(rules) >= mostRules:
			return Invalid(fmt.Sprintf("there can be %d watch words and standing mutes; join some with OR", mostRules))
		}
		return checkRule(tx, rule)
	})
	if err != nil {
		return rule, err
	}
	return db.AddRule(rule)
}

func checkRule(tx *store.Tx, rule store.Rule) error {
	switch {
	case rule.Kind != store.Watch && rule.Kind != store.Mute:
		return Invalid(`a rule's kind is "watch" or "mute"`)
	case utf8.RuneCountInString(rule.Search) > LongestSearch:
		return Invalid(fmt.Sprintf("a search has at most %d characters", LongestSearch))
	case tx.Query(rule.Search).MatchesTexts(""): // it is blank, or only leaves words out
		return Invalid("give some words to look for")
	}
	return nil
}

// A Preview is what a rule would have matched.
type Preview struct {
	From    time.Time `json:"from,omitzero"`
	To      time.Time `json:"to,omitzero"`
	Raised  int       `json:"raised"`  // the new stories that raised an alert in that period
	Matched int       `json:"matched"` // those of them that the rule matches
	Alerts  []Alert   `json:"alerts"`  // theirs, newest first, up to the limit
	Topics  []Topic   `json:"topics"`  // those that it matches in the latest window
}

// ReadPreview tries q.Search as a rule of q.Kind on the thirty days up to q.At.
func ReadPreview(tx *store.Tx, q Query) (Preview, error) {
	rule := store.Rule{Kind: q.Kind, Search: q.Search}
	if err := checkRule(tx, rule); err != nil {
		return Preview{}, err
	}
	o := newOverlay(tx, q)
	front, err := o.front(Query{At: q.At})
	if err != nil || front.End.IsZero() {
		return Preview{}, err
	}
	p := Preview{From: times.Later(front.End.Add(-previewPeriod), front.First), To: front.End}
	for _, t := range front.Topics {
		if o.matchesAny(rule, o.inAllLanguages(t.story)) {
			o.finish(&t)
			p.Topics = append(p.Topics, t)
		}
	}
	for entry, err := range events(tx, Query{At: q.At, From: p.From, Types: []lineage.Type{lineage.Emerged}}) {
		if err != nil {
			return p, err
		}
		p.Raised++
		s, ok := o.storyAt(entry.Subject, entry.Time)
		if !ok || !o.matchesAny(rule, o.inAllLanguages(s)) {
			continue
		}
		p.Matched++
		if q.Limit == 0 || p.Matched <= q.Limit {
			alert, err := o.newAlert(entry, s, Query{})
			if err != nil {
				return p, err
			}
			p.Alerts = append(p.Alerts, alert)
		}
	}
	return p, nil
}
