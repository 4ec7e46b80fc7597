package web

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/window/rubric"
)

const (
	rubricArticles = 60
	shownRefusals  = 50
)

func (s *Server) pageRoutes() map[string]handler {
	return map[string]handler{
		"GET /{$}":            s.frontPage,
		"GET /topics/{id}":    s.topicPage,
		"POST /topics/{id}":   s.action(s.editTopic),
		"GET /rubrics":        s.rubricsPage,
		"GET /feeds":          s.feedsPage,
		"POST /feeds/resend":  backToFeeds(settle(s.db.Resend)),
		"POST /feeds/dismiss": backToFeeds(settle(s.db.Dismiss)),
	}
}

type rubricsPage struct {
	newsroom.Contents
	Front newsroom.Front    // for its desks and languages
	Path  []newsroom.Rubric // from the top down to the open rubric
	Open  *newsroom.Rubric  // nil at the top
	Cards []newsroom.Rubric
}

func (s *Server) rubricsPage(w http.ResponseWriter, r *http.Request) error {
	p := newParams(r, zone(r))
	q, top, id := p.query(rubricArticles), p.number("top", rubric.MaxTop), p.text("rubric")
	if q.At = cmp.Or(p.time("window"), q.At); p.err != nil {
		return p.err
	}
	var page rubricsPage
	var err error
	if page.Contents, err = s.rubrics.Read(r.Context(), q, top); err != nil {
		return err
	}
	if page.Front, err = newsroom.Read(s.db, newsroom.ReadFront, newsroom.Query{At: q.At, Desk: q.Desk, Limit: 1}); err != nil {
		return err
	}
	page.Cards = page.Rubrics
	if page.Path = pathTo(page.Rubrics, id); page.Path != nil {
		page.Open, page.Path = &page.Path[len(page.Path)-1], page.Path[:len(page.Path)-1]
		page.Cards = page.Open.Children
	}
	return s.render(w, r, http.StatusOK, "rubrics", "Rubrics", page)
}

// Beyond returns the keywords that a rubric's name does not already show.
func (rubricsPage) Beyond(r newsroom.Rubric) []string {
	named := strings.Fields(strings.ReplaceAll(r.Name, ",", ""))
	return slices.DeleteFunc(slices.Clone(r.Keywords), func(word string) bool { return slices.Contains(named, word) })
}

func pathTo(rubrics []newsroom.Rubric, id string) []newsroom.Rubric {
	for _, r := range rubrics {
		if below := pathTo(r.Children, id); below != nil || r.ID == id {
			return slices.Insert(below, 0, r)
		}
	}
	return nil
}

type feedsPage struct {
	Sources sources
	Outbox  outbox
	Now     time.Time
}

func (s *Server) feedsPage(w http.ResponseWriter, r *http.Request) (err error) {
	page := feedsPage{Now: time.Now()}
	if page.Sources, err = s.sources(r); err != nil {
		return err
	}
	if page.Outbox, err = s.hooks(r); err != nil {
		return err
	}
	page.Outbox.Refused = page.Outbox.Refused[:min(len(page.Outbox.Refused), shownRefusals)]
	return s.render(w, r, http.StatusOK, "feeds", "Feeds", page)
}

// Ago says how long ago something was, if ever.
func (p feedsPage) Ago(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return newsroom.Span(p.Now.Sub(t)) + " ago"
}

func backToFeeds(do func(*http.Request) (settled, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		_, err := do(r)
		if err == nil {
			http.Redirect(w, r, "/feeds#hooks", http.StatusSeeOther)
		}
		return err
	}
}
