package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/store"
)

const shownEdits = 20

// An editsPage lists all that editors have done, and previews a new rule.
type editsPage struct {
	newsroom.Edits
	Limit   int
	Rule    store.Rule // that is being tried
	Preview newsroom.Preview
	Invalid newsroom.Invalid // why the rule cannot be
}

func (s *Server) editsPage(w http.ResponseWriter, r *http.Request) error {
	p := newParams(r, zone(r))
	q := p.query(shownEdits)
	q.Search, q.Kind = p.text("words"), cmp.Or(q.Kind, store.Watch) // "q" is the search in the masthead
	if p.err != nil {
		return p.err
	}
	page := editsPage{Limit: q.Limit, Rule: store.Rule{Kind: q.Kind, Search: q.Search}}
	var err error
	page.Edits, err = newsroom.Read(s.db, newsroom.ReadEdits, q)
	if err != nil {
		return err
	}
	if q.Search != "" {
		page.Preview, err = newsroom.Read(s.db, newsroom.ReadPreview, q)
		if !errors.As(err, &page.Invalid) && err != nil {
			return err
		}
	}
	return s.render(w, r, http.StatusOK, "edits", "Edits", page)
}

func (s *Server) addRule(r *http.Request) (store.Rule, error) {
	rule, err := readBody[store.Rule](r, `"kind" and "q"`)
	if err != nil {
		return rule, err
	}
	return newsroom.AddRule(s.db, rule)
}

func (s *Server) removeRule(r *http.Request) (store.Rule, error) { return s.db.RemoveRule(recordID(r)) }

func (s *Server) postRule(r *http.Request) (receipt, error) {
	rule, err := newsroom.AddRule(s.db, store.Rule{Kind: store.RuleKind(r.FormValue("kind")), Search: r.FormValue("words")})
	return receipt{
		Text: either(rule.Kind == store.Mute, "Muted stories about ", "Watching ") + quote(rule.Search),
		Undo: &form{Action: "/rules/" + strconv.FormatUint(rule.ID, 10) + "/remove"}, Next: r.FormValue("next"),
	}, err
}

func (s *Server) postRuleRemoval(r *http.Request) (receipt, error) {
	rule, err := s.removeRule(r)
	return receipt{
		Text: either(rule.Kind == store.Mute, "No longer muting ", "No longer watching ") + quote(rule.Search),
		Undo: &form{"/rules", url.Values{"kind": {string(rule.Kind)}, "words": {rule.Search}}},
	}, err
}
