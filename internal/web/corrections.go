package web

import (
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/store"
)

const shownNeighbours = 15

// correctPage offers the stories that one may be merged with, and their threads.
func (s *Server) correctPage(w http.ResponseWriter, r *http.Request) error {
	p := newParams(r, zone(r))
	q := p.query(shownNeighbours)
	q.Topic, q.Search = r.PathValue("id"), p.text("words")
	if p.err != nil {
		return p.err
	}
	neighbours, err := newsroom.Read(s.db, newsroom.ReadNeighbours, q)
	if err != nil {
		return err
	}
	return s.render(w, r, http.StatusOK, "correct", "Merge or move", neighbours)
}

func (s *Server) addCorrection(r *http.Request) (store.Correction, error) {
	c, err := readBody[store.Correction](r, `"kind", "topic" and one of "into", "article" and "thread"`)
	if err != nil {
		return c, err
	}
	described, err := newsroom.Correct(s.db, c, time.Time{})
	return described.Correction, err
}

func (s *Server) removeCorrection(r *http.Request) (store.Correction, error) {
	return s.db.RemoveCorrection(recordID(r))
}

// recordID returns the number in a request's path, or else 0, which nothing has.
func recordID(r *http.Request) uint64 {
	id, _ := strconv.ParseUint(r.PathValue("id"), 10, 63)
	return id
}

func (s *Server) postCorrection(r *http.Request) (receipt, error) {
	p := newParams(r, zone(r))
	c, err := newsroom.Correct(s.db, store.Correction{
		Kind: store.CorrectionKind(r.FormValue("kind")), Topic: r.FormValue("topic"),
		Into: r.FormValue("into"), Article: r.FormValue("article"), Thread: r.FormValue("thread"),
	}, p.time("at"))
	if err != nil {
		return receipt{}, err
	}
	done := receipt{Undo: &form{Action: "/corrections/" + strconv.FormatUint(c.ID, 10) + "/remove"}, Next: r.FormValue("next")}
	switch {
	case c.Kind == store.Merge:
		done.Text = "Merged " + mention(c.Subject) + " into " + mention(c.Other)
	case c.Kind == store.Remove:
		done.Text = "Took " + quote(c.Removed.Title) + " out of its story"
	case c.Thread == "":
		done.Text = "Took " + mention(c.Subject) + " out of its thread"
	default:
		done.Text = "Moved " + mention(c.Subject) + " into " + mention(c.Other)
	}
	return done, nil
}

func (s *Server) postCorrectionRemoval(r *http.Request) (receipt, error) {
	c, err := s.removeCorrection(r)
	again := url.Values{"kind": {string(c.Kind)}, "topic": {c.Topic}, "into": {c.Into}, "article": {c.Article}, "thread": {c.Thread}}
	return receipt{Text: "Took the correction back", Undo: &form{"/corrections", again}}, err
}
