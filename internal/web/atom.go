package web

import (
	"encoding/xml"
	"net/http"
	"strings"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/lineage"
)

const atomPath = "/api/v1/emerging.atom"

// An atomFeed follows RFC 4287.
type atomFeed struct {
	XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	ID      string      `xml:"id"`
	Title   string      `xml:"title"`
	Updated time.Time   `xml:"updated"`
	Author  string      `xml:"author>name"`
	Links   []atomLink  `xml:"link"`
	Entries []atomEntry `xml:"entry"`
}

type atomEntry struct {
	ID      string    `xml:"id"`
	Title   atomText  `xml:"title"`
	Updated time.Time `xml:"updated"`
	Link    atomLink  `xml:"link"`
	Content atomText  `xml:"content"`
}

type atomText struct {
	Type string `xml:"type,attr"`
	Text string `xml:",chardata"`
}

type atomLink struct {
	Rel  string `xml:"rel,attr"`
	Href string `xml:"href,attr"`
}

func (s *Server) atom(w http.ResponseWriter, r *http.Request) error {
	p := newParams(r, time.UTC)
	q := p.query(50)
	q.Types = []lineage.Type{lineage.Emerged}
	if p.err != nil {
		return p.err
	}
	alerts, err := newsroom.Read(s.db, newsroom.ReadAlerts, q)
	if err != nil {
		return err
	}
	site := scheme(r) + "://" + r.Host
	feed := atomFeed{
		ID: site + r.URL.RequestURI(), Title: "trackerd: emerging stories", Updated: time.Unix(0, 0).UTC(), Author: "trackerd",
		Links: []atomLink{{"self", site + r.URL.RequestURI()}, {"alternate", site + "/"}},
	}
	if q.Thread != "" {
		thread, err := newsroom.Read(s.db, newsroom.ReadTimeline, newsroom.Query{Thread: q.Thread, At: q.At, Limit: 1})
		if err != nil {
			return err
		}
		feed.Title, feed.Links[1].Href = "trackerd: "+thread.Thread.Name, site+"/threads/"+thread.Thread.ID
	}
	if s.settings.Demo {
		feed.Title += " (invented, for the demo)"
	}
	for _, a := range alerts.Alerts {
		var content strings.Builder
		if err := templates()["entry"].ExecuteTemplate(&content, "entry", a); err != nil {
			return err
		}
		feed.Entries = append(feed.Entries, atomEntry{
			ID: "urn:trackerd:event:" + a.Event, Title: atomText{"text", a.Headline}, Updated: a.Time,
			Link: atomLink{"alternate", site + "/topics/" + a.Topic + "?alert=" + stamp(a.Time)}, Content: atomText{"html", content.String()},
		})
		if a.Time.After(feed.Updated) {
			feed.Updated = a.Time
		}
	}
	body, err := xml.MarshalIndent(feed, "", "  ")
	if err == nil {
		send(w, http.StatusOK, "application/atom+xml; charset=utf-8", append([]byte(xml.Header), body...))
	}
	return err
}
