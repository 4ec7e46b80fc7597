package web

import (
	"cmp"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/web/chart"
	"github.com/trackerd/trackerd/store"
)

const (
	frontEntries    = 40
	searchEntries   = 6 // fewer, since the articles come below them
	frontAlerts     = 14
	frontFound      = 30
	frontPublishers = 200 // in the filter's list
	hues            = 12  // as many as the style sheet has
)

type frontPage struct {
	newsroom.FrontPage
	Query      newsroom.Query
	Hues       map[string]int // of the stories that have a band
	Bands      []band
	Axis       chart.Axis
	Found      newsroom.Articles
	Publishers *dropDown
	HasOutlet  bool // one of them is marked as our own
	Outages    []string
}

type band struct {
	newsroom.Band
	Shape chart.Band
}

func (s *Server) frontPage(w http.ResponseWriter, r *http.Request) error {
	p := newParams(r, zone(r))
	q := p.query(0)
	q.Muted, q.Before, q.Topic, q.Types = cmp.Or(q.Muted, new(false)), param(p, "cursor", newsroom.ParseCursor), "", nil
	if p.err != nil {
		return p.err
	}
	if q.Search != "" {
		q.Limit = cmp.Or(q.Limit, searchEntries)
	}
	q.Limit = cmp.Or(q.Limit, frontEntries)
	page, err := newsroom.Read(s.db, func(tx *store.Tx, q newsroom.Query) (frontPage, error) { return readFrontPage(tx, q, p.zone) }, q)
	if err != nil {
		return err
	}
	if page.Last.IsZero() && s.needsSources() {
		http.Redirect(w, r, "/feeds/add", http.StatusFound)
		return nil
	}
	if page.Live() {
		page.Outages, err = s.outages(r)
		if err != nil {
			return err
		}
		defer s.rubrics.Expect()
	}
	return s.render(w, r, http.StatusOK, "front", cmp.Or(q.Search, "Stories"), page)
}

func readFrontPage(tx *store.Tx, q newsroom.Query, zone *time.Location) (page frontPage, err error) {
	page.Query = q
	page.FrontPage, err = newsroom.ReadFrontPage(tx, q, frontAlerts)
	if err != nil || page.End.IsZero() {
		return page, err
	}
	publishers := tx.Publishers()
	page.Publishers, page.HasOutlet = publisherDropDown(publishers, q.Publisher), len(publishers.Ours()) > 0

	flow := page.Flow
	var series []chart.Series
	for _, b := range flow.Bands {
		series = append(series, chart.Series{Label: b.Label, Counts: b.Counts})
	}
	for i, shape := range chart.Stack(series) {
		page.Bands = append(page.Bands, band{flow.Bands[i], shape})
	}
	page.Hues, page.Axis = assignHues(flow.Bands), chart.Period{From: flow.From, To: flow.To}.Axis(zone)

	if q.Search != "" {
		q.Limit = frontFound
		page.Found, err = newsroom.ReadArticles(tx, q)
	}
	return page, err
}

// publisherDropDown lists the largest publishers and the chosen one. It goes by their
// keys, so that an address outlasts a change of name.
func publisherDropDown(publishers *store.Publishers, chosen string) *dropDown {
	list := &dropDown{Name: "publisher", All: "All publishers", Names: map[string]string{}}
	for i, p := range publishers.All() {
		if publishers.GoesBy(p.Publisher, chosen) {
			list.Chosen = p.Key
		}
		if i < frontPublishers || p.Key == list.Chosen {
			list.Options, list.Names[p.Key] = append(list.Options, p.Key), p.Name
		}
	}
	slices.SortFunc(list.Options, func(a, b string) int {
		return cmp.Compare(strings.ToLower(list.Names[a]), strings.ToLower(list.Names[b]))
	})
	return list
}

// assignHues gives each band a hue of its own. It starts from the id, so that
// a topic mostly keeps its colour as others come and go.
func assignHues(bands []newsroom.Band) map[string]int {
	assigned := map[string]int{}
	var taken [hues]bool
	for _, s := range bands[:min(len(bands), hues)] {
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

// Filtered reports whether some stories are left out at the reader's wish.
func (p frontPage) Filtered() bool {
	q := p.Query
	return q.Search+q.Lang+q.Tag+q.Thread+q.Publisher+q.Abroad != "" || q.Missed || !q.Since.IsZero()
}

// Home returns the reader's own language among the window's, if it has several.
func (p frontPage) Home() string {
	i := slices.IndexFunc(p.Query.Reader, func(code string) bool { return slices.Contains(p.Langs, code) })
	if i < 0 || len(p.Langs) < 2 {
		return ""
	}
	return p.Query.Reader[i]
}

// Stride returns the seconds that a step in time takes.
func (p frontPage) Stride() int { return int(max(time.Hour, p.Hop()).Seconds()) }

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

// Length returns the time that a sparkline covers.
func (p frontPage) Length() time.Duration { return p.End.Sub(p.Start) }
