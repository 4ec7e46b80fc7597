package web

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/store"
)

// keepAlive is shorter than the time after which proxies drop a silent stream.
const keepAlive = 25 * time.Second

// An eventPage is a stretch of the log.
type eventPage struct {
	Events []jsontext.Value `json:"events"`
	Next   string           `json:"next,omitempty"` // the cursor of the next page
	Last   uint64           `json:"last"`           // the log's last position, from which to follow the stream

	entries []store.Entry
}

func readEvents(tx *store.Tx, q newsroom.Query) (eventPage, error) {
	entries, more, err := newsroom.ReadEvents(tx, q)
	page := eventPage{Last: tx.LastPosition(), entries: entries}
	for _, e := range entries {
		page.Events = append(page.Events, e.JSON)
	}
	if more {
		page.Next = strconv.FormatUint(entries[len(entries)-1].Position, 10)
	}
	return page, err
}

func (s *Server) events(r *http.Request) (eventPage, error) {
	p := newParams(r, time.UTC)
	q := p.query(pageSize)
	q.Position, q.Forward = param(p, "cursor", parsePosition), param(p, "order", oneOf("newest", "oldest")) == "oldest"
	if p.err != nil {
		return eventPage{}, p.err
	}
	return newsroom.Read(s.db, readEvents, q)
}

// streamEvents follows the log as server-sent events. Each client reads the log
// at its own pace, so nothing is queued for a slow one, and nothing is dropped.
func (s *Server) streamEvents(w http.ResponseWriter, r *http.Request) error {
	p := newParams(r, time.UTC)
	if id := r.Header.Get("Last-Event-ID"); id != "" {
		p.values.Set("cursor", id)
	}
	q := p.query(0)
	q.Position, q.Forward, q.Limit = param(p, "cursor", parsePosition), true, pageSize
	if p.err != nil {
		return p.err
	}
	now, err := newsroom.Read(s.db, readEvents, newsroom.Query{Desk: q.Desk, Position: 1})
	if err != nil {
		return err
	}
	// A cursor beyond the end is from before a restore, or from another database.
	if p.values.Get("cursor") == "" || q.Position > now.Last {
		q.Position = now.Last
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	if r.Method == http.MethodHead {
		return nil
	}
	// An id alone raises no event, but sets where a broken stream resumes.
	out := bytes.NewBufferString(fmt.Sprintf("retry: 2000\nid: %d\n\n", q.Position))
	for {
		changed := s.db.Changed()
		page, err := newsroom.Read(s.db, readEvents, q)
		if err != nil || !s.authorized(r) {
			return nil // the client reconnects, and is then told
		}
		for _, e := range page.entries {
			fmt.Fprintf(out, "id: %d\ndata: %s\n\n", e.Position, e.JSON)
			q.Position = e.Position
		}
		if flush(w, out) != nil {
			return nil
		}
		if page.Next != "" {
			continue
		}
		q.Position = page.Last
		select {
		case <-changed:
		case <-time.After(keepAlive):
			fmt.Fprintf(out, "id: %d\n\n", q.Position)
		case <-r.Context().Done():
			return nil
		}
	}
}

// flush sends part of a long answer, to a client that must keep reading.
func flush(w http.ResponseWriter, part *bytes.Buffer) error {
	control := http.NewResponseController(w)
	if err := control.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	if _, err := part.WriteTo(w); err != nil {
		return err
	}
	return control.Flush()
}
