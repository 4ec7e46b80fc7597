package web

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/web/chart"
)

const topicReports = 40

type topicPage struct {
	newsroom.History
	Query    newsroom.Query
	Plots    []plot
	Axis     chart.Axis
	Surges   []surge
	Graph    chart.Graph
	Happened []newsroom.Moment // newest first
}

// A plot is the timeline as one kind of screen shows it.
type plot struct {
	chart.Timeline
	Class string
	Ticks []chart.Tick
}

type surge struct {
	newsroom.Moment
	X float64
}

func (s *Server) topicPage(w http.ResponseWriter, r *http.Request) error {
	p := newParams(r, zone(r))
	q := p.query(topicReports)
	q.Topic = r.PathValue("id")
	if p.err != nil {
		return p.err
	}
	h, err := newsroom.Read(s.db, newsroom.ReadHistory, q)
	if err != nil {
		return err
	}
	if h.Topic.ID != q.Topic {
		// Not for good: an absorbed topic may come back.
		until := ""
		if !h.Merged.IsZero() {
			until = stamp(h.Merged.Add(-time.Second))
		}
		http.Redirect(w, r, link("/topics/"+h.Topic.ID, r.URL.Query(), []string{"via", q.Topic, "until", until}), http.StatusFound)
		return nil
	}
	if via := p.text("via"); via != "" && !q.Alert.IsZero() { // the alert was of the story that has merged
		q.Topic = via
		asked, err := newsroom.Read(s.db, newsroom.ReadHistory, q)
		if err != nil {
			return err
		}
		h.Raised = asked.Raised
	}
	return s.render(w, r, http.StatusOK, "topic", cmp.Or(h.Topic.Name, h.Topic.Headline), newTopicPage(h, q, p.zone))
}

// happened returns the moments that tell a reader something, newest first: the
// start and the end, and each new headline.
func happened(moments []newsroom.Moment) (list []newsroom.Moment) {
	told := map[string]bool{}
	for _, m := range moments {
		if !told[m.Headline] || m.Kind == "emerged" || m.Kind == "revived" || m.Kind == "faded" {
			list = append(list, m)
		}
		told[m.Headline] = true
	}
	slices.Reverse(list)
	return list
}

func newTopicPage(h newsroom.History, q newsroom.Query, zone *time.Location) topicPage {
	period := chart.Period{From: h.Counts.From, To: h.Counts.To}
	page := topicPage{History: h, Query: q, Axis: period.Axis(zone), Happened: happened(h.Moments)}
	flags := flags(h, period)
	page.Plots = []plot{
		{chart.NewTimeline(h.Counts.Counts, flags, chart.Wide), "wide", page.Axis.Wide},
		{chart.NewTimeline(h.Counts.Counts, flags, chart.Narrow), "narrow", page.Axis.Narrow},
	}
	for _, m := range h.Moments {
		if m.Kind == "surged" && !m.Time.Before(period.From) {
			page.Surges = append(page.Surges, surge{m, period.X(m.Time)})
		}
	}
	var links []chart.Link
	for _, l := range h.Links {
		links = append(links, chart.Link{A: l.A, B: l.B, Strength: -l.LogP})
	}
	page.Graph = chart.NewGraph(links)
	return page
}

// flags returns the flags of a period, in the order of their claim on the room:
// the events, and then the shifts of terms from when the topic was largest.
func flags(h newsroom.History, period chart.Period) (flags []chart.Flag) {
	for _, m := range h.Moments {
		if m.Kind != "changed" && m.Kind != "surged" { // the shifts say more, and surges have marks
			flags = append(flags, chart.Flag{X: period.X(m.Time), Word: m.Kind})
		}
	}
	shifts := slices.SortedStableFunc(slices.Values(h.Shifts), func(a, b newsroom.Shift) int { return b.Articles - a.Articles })
	for _, s := range shifts {
		flags = append(flags, chart.Flag{X: period.X(s.Time), Gained: s.Gained[:min(len(s.Gained), 2)], Lost: s.Lost[:min(len(s.Lost), 1)]})
	}
	return slices.DeleteFunc(flags, func(f chart.Flag) bool { return f.X < 0 || f.X > 100 })
}
