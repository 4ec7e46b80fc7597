package web

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/window/rubric"
)

const (
	pageSize    = 100
	longestName = 120
)

// apiRoutes are those that openapi.json describes.
func (s *Server) apiRoutes() map[string]handler {
	return map[string]handler{
		"GET /api/v1/topics":            asJSON(answer(s.db, newsroom.ReadFront, 0)),
		"GET /api/v1/topics.csv":        s.topicsCSV,
		"GET /api/v1/topics/{id}":       asJSON(answer(s.db, newsroom.ReadHistory, pageSize)),
		"PATCH /api/v1/topics/{id}":     asJSON(s.patchTopic),
		"GET /api/v1/threads":           asJSON(answer(s.db, newsroom.ReadThreads, 0)),
		"GET /api/v1/threads/{id}":      asJSON(answer(s.db, newsroom.ReadTimeline, 0)),
		"GET /api/v1/flow":              asJSON(answer(s.db, newsroom.ReadFlow, 0)),
		"GET /api/v1/articles":          asJSON(answer(s.db, newsroom.ReadArticles, pageSize)),
		"GET /api/v1/articles.csv":      s.articlesCSV,
		"GET /api/v1/events":            asJSON(s.events),
		"GET /api/v1/events/stream":     s.streamEvents,
		"GET " + atomPath:               s.atom,
		"GET /api/v1/rubrics":           asJSON(s.contents),
		"GET /api/v1/feeds":             asJSON(s.sources),
		"POST /api/v1/feeds":            fetching(asJSON(s.postFeed)),
		"POST /api/v1/feeds/preview":    fetching(asJSON(s.postPreview)),
		"POST /api/v1/feeds/import":     asJSON(s.postList),
		"PATCH /api/v1/feeds/{id}":      asJSON(s.patchFeed),
		"GET /api/v1/feeds.opml":        s.exportFeeds,
		"GET /api/v1/publishers":        asJSON(s.publishers),
		"PATCH /api/v1/publishers/{id}": asJSON(s.patchPublisher),
		"GET /api/v1/hooks":             asJSON(s.hooks),
		"POST /api/v1/hooks/resend":     asJSON(settle(s.db.Resend)),
		"POST /api/v1/hooks/dismiss":    asJSON(settle(s.db.Dismiss)),
		"POST /api/v1/hooks/restore":    asJSON(settle(s.db.Restore)),
		"GET /openapi.json":             serveOpenAPI,
	}
}

func asJSON[T any](answer func(*http.Request) (T, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		result, err := answer(r)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, result)
	}
}

func writeJSON[T any](w http.ResponseWriter, status int, value T) error {
	body, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		send(w, status, "application/json", append(body, '\n'))
	}
	return err
}

func send(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone cannot be told
}

// answer puts a request's query to the newsroom.
func answer[T any](db *store.Store, reader func(*store.Tx, newsroom.Query) (T, error), limit int) func(*http.Request) (T, error) {
	return func(r *http.Request) (result T, err error) {
		p := newParams(r, time.UTC)
		q := p.query(limit)
		q.Topic, q.Thread = cmp.Or(r.PathValue("id"), q.Topic), r.PathValue("id")
		q.Before = param(p, "cursor", newsroom.ParseCursor)
		if p.err != nil {
			return result, p.err
		}
		return newsroom.Read(db, reader, q)
	}
}

// A change names the parts of an edit to set.
type change struct {
	Pinned *bool   `json:"pinned"`
	Muted  *bool   `json:"muted"`
	Name   *string `json:"name"`
}

func (s *Server) patchTopic(r *http.Request) (store.Edit, error) {
	var c change
	if err := json.UnmarshalRead(r.Body, &c, json.RejectUnknownMembers(true)); err != nil {
		return store.Edit{}, problem{http.StatusBadRequest, `send a JSON object with any of "pinned", "muted" and "name": ` + err.Error()}
	}
	return s.edit(r.PathValue("id"), c)
}

func (s *Server) edit(id string, c change) (store.Edit, error) {
	if c.Name != nil && len([]rune(*c.Name)) > longestName {
		return store.Edit{}, problem{http.StatusBadRequest, fmt.Sprintf("a name has at most %d characters", longestName)}
	}
	apply := func(e *store.Edit) {
		e.Pinned, e.Muted = *cmp.Or(c.Pinned, &e.Pinned), *cmp.Or(c.Muted, &e.Muted)
		e.Name = strings.Join(strings.Fields(*cmp.Or(c.Name, &e.Name)), " ")
	}
	edit, err := s.db.Edit(id, apply)
	apply(&edit)
	return edit, err
}

func (s *Server) contents(r *http.Request) (newsroom.Contents, error) {
	p := newParams(r, time.UTC)
	q, top := p.query(5), p.number("top", rubric.MaxTop)
	if p.err != nil {
		return newsroom.Contents{}, p.err
	}
	return s.rubrics.Read(r.Context(), q, top)
}
