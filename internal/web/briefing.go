package web

import (
	"net/http"

	"github.com/trackerd/trackerd/internal/newsroom"
)

func (s *Server) briefingPage(w http.ResponseWriter, r *http.Request) error {
	p := newParams(r, zone(r))
	q := p.query(newsroom.BriefingItems)
	if p.err != nil {
		return p.err
	}
	briefing, err := newsroom.Read(s.db, newsroom.ReadBriefing, q)
	if err != nil {
		return err
	}
	return s.render(w, r, http.StatusOK, "briefing", "Briefing", briefing)
}
