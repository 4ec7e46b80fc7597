package web

import (
	"cmp"
	"hash/crc32"
	"net/http"
	"strconv"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/web/chart"
	"github.com/trackerd/trackerd/store"
)

const (
	frontRows   = 50
	frontAlerts = 14
	frontFound  = 30
	hues        = 12 // as many as the style sheet has
)

type frontPage struct {
	newsroom.Front
	Query   newsroom.Query
	Rows    []row
	Bands   []band
	Axis    chart.Axis
	Alerts  newsroom.Alerts
	Found   newsroom.Articles
	Outages []string
}

type row struct {
	newsroom.Topic
	Hue     int // of its band; 0 if it has none
	Outline string
}

type band struct {
	chart.Band
	newsroom.Stream
	Hue int
}

func (s *Server) frontPage(w http.ResponseWriter, r *http.Request) error {
	p := newParams(r, zone(r))
	q := p.query(frontRows)
	q.Muted, q.Before, q.Topic, q.Types = cmp.Or(q.Muted, new(false)), param(p, "cursor", newsroom.ParseCursor), "", nil
	if p.err != nil {
		return p.err
	}
	page, err := newsroom.Read(s.db, func(tx *store.Tx, q newsroom.Query) (frontPage, error) { return readFrontPage(tx, q, p.zone) }, q)
	if err != nil {
		return err
	}
	if page.Last.IsZero() && s.needsSources() {
		http.Redirect(w, r, "/feeds/add", http.StatusFound)
		return nil
	}
	if page.Live() {
		if page.Outages, err = s.outages(r); err != nil {
			return err
		}
		defer s.rubrics.Expect()
	}
	return s.render(w, r, http.StatusOK, "front", cmp.Or(q.Search, "Stories"), page)
}

func readFrontPage(tx *store.Tx, q newsroom.Query, zone *time.Location) (page frontPage, err error) {
	page.Query = q
	if page.Front, err = newsroom.ReadFront(tx, q); err != nil || page.End.IsZero() {
		return page, err
	}
	flow, err := newsroom.ReadFlow(tx, q)
	if err != nil {
		return page, err
	}
	var series []chart.Series
	for _, stream := range flow.Streams {
		series = append(series, chart.Series{Label: stream.Label, Counts: stream.Counts})
	}
	hue := assignHues(flow.Streams)
	for i, b := range chart.Stream(series) {
		page.Bands = append(page.Bands, band{b, flow.Streams[i], hue[flow.Streams[i].ID]})
	}
	page.Axis = chart.Period{From: flow.From, To: flow.To}.Axis(zone)
	for _, t := range page.Topics {
		page.Rows = append(page.Rows, row{t, hue[t.ID], chart.Spark(t.Spark)})
	}
	q.Limit = frontAlerts
	if page.Alerts, err = newsroom.ReadAlerts(tx, q); err == nil && q.Search != "" {
		q.Limit = frontFound
		page.Found, err = newsroom.ReadArticles(tx, q)
	}
	return page, err
}

// assignHues gives each stream a hue of its own. It starts from the id, so that
// a topic mostly keeps its colour as others come and go.
func assignHues(streams []newsroom.Stream) map[string]int {
	assigned := map[string]int{}
	var taken [hues]bool
	for _, s := range streams[:min(len(streams), hues)] {
		hue := crc32.ChecksumIEEE([]byte(s.ID)) % hues
		for taken[hue] {
			hue = (hue + 5) % hues
		}
		taken[hue], assigned[s.ID] = true, int(hue)+1
	}
	return assigned
}

// Live reports whether the page follows the latest window.
func (p frontPage) Live() bool { return p.Query.At.IsZero() }

// Filtered reports whether some topics are left out at the reader's wish.
func (p frontPage) Filtered() bool {
	q := p.Query
	return q.Search+q.Lang+q.Tag != "" || !q.Since.IsZero() || *q.Muted
}

// Step returns the at parameter for some steps later, which is blank for now.
func (p frontPage) Step(steps int) string {
	at := p.End.Add(time.Duration(steps*p.Stride()) * time.Second)
	switch {
	case at.Before(p.First):
		return stamp(p.First)
	case at.Before(p.Last):
		return stamp(at)
	}
	return ""
}

// Stride returns the seconds that a step in time takes.
func (p frontPage) Stride() int { return int(max(time.Hour, p.Hop()).Seconds()) }

// More returns the limit parameter that shows more rows.
func (p frontPage) More() string { return strconv.Itoa(min(largestLimit, 3*p.Query.Limit)) }

// LastRow returns the id of the row at which a longer page should open.
func (p frontPage) LastRow() string { return p.Rows[len(p.Rows)-1].ID }

// Length returns the time that a sparkline covers.
func (p frontPage) Length() time.Duration { return p.End.Sub(p.Start) }
