package web

import (
	"bytes"
	"encoding/csv"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/spreadsheet"
)

// A sheet is a CSV file whose text stays text in a spreadsheet.
type sheet struct {
	bytes.Buffer
	csv *csv.Writer
}

func newSheet(w http.ResponseWriter, name string, columns ...string) *sheet {
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="`+name+`.csv"`)
	s := &sheet{}
	s.WriteString("\ufeff") // without it, Excel reads UTF-8 as a code page
	s.csv = csv.NewWriter(&s.Buffer)
	s.csv.UseCRLF = true
	s.row(columns...)
	return s
}

func (s *sheet) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = spreadsheet.Text(cell)
	}
	_ = s.csv.Write(cells) // to memory
	s.csv.Flush()
}

func (s *Server) topicsCSV(w http.ResponseWriter, r *http.Request) error {
	front, err := answer(s.db, newsroom.ReadFront, 0)(r)
	if err != nil {
		return err
	}
	out := newSheet(w, "topics", "id", "desk", "lang", "label", "headline", "url", "publishers", "articles", "started", "terms", "tags")
	for _, t := range front.Topics {
		out.row(t.ID, t.Desk, t.Lang, t.Title(), t.Headline, t.URL, strconv.Itoa(t.Publishers), strconv.Itoa(t.Articles),
			t.Started.Format(time.RFC3339), strings.Join(t.Terms, ", "), strings.Join(t.Tags, ", "))
	}
	_ = flush(w, &out.Buffer) // a client that has gone cannot be told
	return nil
}

// articlesCSV writes every page of a list of articles, each from a transaction
// of its own, since a download may be slow.
func (s *Server) articlesCSV(w http.ResponseWriter, r *http.Request) error {
	p := newParams(r, time.UTC)
	q := p.query(0)
	q.Limit = 2000
	if p.err != nil {
		return p.err
	}
	page, err := newsroom.Read(s.db, newsroom.ReadArticles, q)
	if err != nil {
		return err
	}
	out := newSheet(w, "articles", "id", "desk", "published", "source", "title", "url", "excerpt", "topic", "topic_headline", "tags")
	for {
		for _, a := range page.Articles {
			out.row(a.ID, a.Desk, a.Published.Format(time.RFC3339), a.Source, a.Title, a.URL, a.Excerpt, a.Topic, a.TopicHeadline, strings.Join(a.Tags, ", "))
		}
		if flush(w, &out.Buffer) != nil || page.Next == "" {
			return nil
		}
		q.Before, err = newsroom.ParseCursor(page.Next)
		if err == nil {
			page, err = newsroom.Read(s.db, newsroom.ReadArticles, q)
		}
		if err != nil {
			panic(http.ErrAbortHandler) // so that half a file never passes for a whole one
		}
	}
}
