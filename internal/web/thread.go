package web

import (
	"net/http"

	"github.com/trackerd/trackerd/internal/newsroom"
)

const threadStories = 40

func (s *Server) threadPage(w http.ResponseWriter, r *http.Request) error {
	p := newParams(r, zone(r))
	q := p.query(threadStories)
	q.Thread, q.Alerted = r.PathValue("id"), !p.values.Has("limit")
	if p.err != nil {
		return p.err
	}
	timeline, err := newsroom.Read(s.db, newsroom.ReadTimeline, q)
	if err != nil {
		return err
	}
	if timeline.Thread.ID != q.Thread {
		http.Redirect(w, r, link("/threads/"+timeline.Thread.ID, r.URL.Query(), nil), http.StatusFound)
		return nil
	}
	return s.render(w, r, http.StatusOK, "thread", timeline.Thread.Name, timeline)
}
