package web

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/window/rubric"
)

const rubricArticles = 60

func (s *Server) pageRoutes() map[string]handler {
	return map[string]handler{
		"GET /{$}":          s.frontPage,
		"GET /topics/{id}":  s.topicPage,
		"POST /topics/{id}": s.action(s.editTopic),
		"GET /rubrics":      s.rubricsPage,

		"GET /feeds":          s.feedsPage,
		"POST /feeds":         s.action(s.editFeedsForm),
		"GET /feeds/add":      s.addPage,
		"POST /feeds/preview": fetching(s.addPage),
		"POST /feeds/add":     fetching(s.action(s.addForm)),
		"POST /feeds/upload":  s.action(s.uploadForm),
		"POST /feeds/starter": s.action(s.starterForm),
		"POST /feeds/resend":  s.settleForm(s.db.Resend, "“%s” is queued to go to %s again", ""),
		"POST /feeds/dismiss": s.settleForm(s.db.Dismiss, "Dismissed “%s” for %s", "/feeds/restore"),
		"POST /feeds/restore": s.settleForm(s.db.Restore, "Brought back “%s” for %s", "/feeds/dismiss"),
		"GET /publishers":     s.publishersPage,
		"POST /publishers":    s.action(s.publisherForm),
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
