package web

import (
	"net/http"

	"github.com/trackerd/trackerd/internal/newsroom"
)

const pageAlerts = 50

func (s *Server) alerts(r *http.Request) (newsroom.Alerts, error) {
	p := newParams(r, zone(r))
	q := p.query(pageAlerts)
	q.Position = param(p, "cursor", parsePosition)
	if p.err != nil {
		return newsroom.Alerts{}, p.err
	}
	return newsroom.Read(s.db, newsroom.ReadAlerts, q)
}

func (s *Server) alertsPage(w http.ResponseWriter, r *http.Request) error {
	alerts, err := s.alerts(r)
	if err != nil {
		return err
	}
	return s.render(w, r, http.StatusOK, "alerts", "Alerts", alerts)
}
