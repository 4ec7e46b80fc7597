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
	q.At = cmp.Or(p.time("window"), q.At)
	if p.err != nil {
		return p.err
	}
	var page rubricsPage
	var err error
	page.Contents, err = s.rubrics.Read(r.Context(), q, top)
	if err != nil {
		return err
	}
	page.Front, err = newsroom.Read(s.db, newsroom.ReadFront, newsroom.Query{At: q.At, Desk: q.Desk, Limit: 1})
	if err != nil {
		return err
	}
	page.Cards = page.Rubrics
	unfiled := newsroom.Rubric{ID: "unfiled", Name: "In no rubric", Size: page.Unfiled.Size, Articles: page.Unfiled.Articles}
	page.Path = pathTo(append(slices.Clip(page.Rubrics), unfiled), id)
	if page.Path != nil {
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
