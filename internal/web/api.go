package web

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/window/rubric"
)

const pageSize = 100

// apiRoutes are those that openapi.json describes.
func (s *Server) apiRoutes() map[string]handler {
	return map[string]handler{
		"GET /api/v1/topics":                 asJSON(answer(s.db, newsroom.ReadFront, 0)),
		"GET /api/v1/topics.csv":             s.topicsCSV,
		"GET /api/v1/topics/{id}":            asJSON(answer(s.db, newsroom.ReadHistory, pageSize)),
		"PATCH /api/v1/topics/{id}":          asJSON(s.patchEdit),
		"GET /api/v1/topics/{id}/neighbours": asJSON(answer(s.db, newsroom.ReadNeighbours, pageSize)),
		"GET /api/v1/entries":                asJSON(answer(s.db, newsroom.ReadEntries, 0)),
		"GET /api/v1/threads":                asJSON(answer(s.db, newsroom.ReadThreads, 0)),
		"GET /api/v1/threads/{id}":           asJSON(answer(s.db, newsroom.ReadTimeline, 0)),
		"PATCH /api/v1/threads/{id}":         asJSON(s.patchEdit),
		"GET /api/v1/briefing":               asJSON(answer(s.db, newsroom.ReadBriefing, newsroom.BriefingItems)),
		"GET /api/v1/alerts":                 asJSON(s.alerts),
		"GET /api/v1/edits":                  asJSON(answer(s.db, newsroom.ReadEdits, 0)),
		"GET /api/v1/rules/preview":          asJSON(answer(s.db, newsroom.ReadPreview, pageSize)),
		"POST /api/v1/rules":                 asJSON(s.addRule),
		"DELETE /api/v1/rules/{id}":          asJSON(s.removeRule),
		"POST /api/v1/corrections":           asJSON(s.addCorrection),
		"DELETE /api/v1/corrections/{id}":    asJSON(s.removeCorrection),
		"GET /api/v1/flow":                   asJSON(answer(s.db, newsroom.ReadFlow, 0)),
		"GET /api/v1/articles":               asJSON(answer(s.db, newsroom.ReadArticles, pageSize)),
		"GET /api/v1/articles.csv":           s.articlesCSV,
		"GET /api/v1/events":                 asJSON(s.events),
		"GET /api/v1/events/stream":          s.streamEvents,
		"GET " + atomPath:                    s.atom,
		"GET /api/v1/rubrics":                asJSON(s.contents),
		"GET /api/v1/feeds":                  asJSON(s.sources),
		"POST /api/v1/feeds":                 fetching(asJSON(s.postFeed)),
		"POST /api/v1/feeds/preview":         fetching(asJSON(s.postPreview)),
		"POST /api/v1/feeds/import":          asJSON(s.postList),
		"PATCH /api/v1/feeds/{id}":           asJSON(s.patchFeed),
		"GET /api/v1/feeds.opml":             s.exportFeeds,
		"GET /api/v1/publishers":             asJSON(s.publishers),
		"PATCH /api/v1/publishers/{id}":      asJSON(s.patchPublisher),
		"GET /api/v1/hooks":                  asJSON(s.hooks),
		"POST /api/v1/hooks/resend":          asJSON(settle(s.db.Resend)),
		"POST /api/v1/hooks/dismiss":         asJSON(settle(s.db.Dismiss)),
		"POST /api/v1/hooks/restore":         asJSON(settle(s.db.Restore)),
		"GET /openapi.json":                  serveOpenAPI,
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
		q.Topic, q.Thread = cmp.Or(r.PathValue("id"), q.Topic), cmp.Or(r.PathValue("id"), q.Thread)
		q.Before = param(p, "cursor", newsroom.ParseCursor)
		if p.err != nil {
			return result, p.err
		}
		return newsroom.Read(db, reader, q)
	}
}

// readBody decodes a request's JSON object, whose members are described for a
// client that sends others.
func readBody[T any](r *http.Request, members string) (body T, err error) {
	if err := json.UnmarshalRead(r.Body, &body, json.RejectUnknownMembers(true)); err != nil {
		return body, problem{http.StatusBadRequest, "send a JSON object with " + members + ": " + err.Error()}
	}
	return body, nil
}

func (s *Server) contents(r *http.Request) (newsroom.Contents, error) {
	p := newParams(r, time.UTC)
	q, top := p.query(5), p.number("top", rubric.MaxTop)
	if p.err != nil {
		return newsroom.Contents{}, p.err
	}
	return s.rubrics.Read(r.Context(), q, top)
}
