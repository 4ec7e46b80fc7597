package notify

import (
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

const (
	alertmanagerPath = "/api/v2/alerts"

	// firesFor is how long an alert stays active. It has to outlast a route's
	// group_wait and group_interval, or it would resolve before anyone is told.
	firesFor = time.Hour
)

// labels are an alert's identity, so a repeated delivery is the same alert.
// Text from feeds goes only in annotations.
type labels struct {
	Name  string `json:"alertname"`
	Event string `json:"event"`
	Desk  string `json:"desk"`
	Topic string `json:"topic,omitempty"`
	Tags  string `json:"tags,omitempty"`
	ID    string `json:"id,omitempty"` // of an article's event
}

func labelsOf(e lineage.Event) labels {
	l := labels{Name: "NewsTopic", Event: e.Type.Word(), Desk: e.Desk, Topic: e.Subject, Tags: strings.Join(e.Data.Tags, ",")}
	if e.Type == lineage.Filed {
		l.Name, l.ID = "NewsArticle", e.ID
	}
	return l
}

// fireNow starts an alert. By the event's own time, a late delivery would arrive
// already resolved.
func fireNow(e lineage.Event) store.Firing {
	now := time.Now().UTC().Truncate(time.Second)
	return store.Firing{Event: e, Since: now, Until: now.Add(firesFor)}
}

// postable returns Alertmanager's JSON for alerts, and points target at its API.
func (h Hook) postable(target *url.URL, alerts []store.Firing) []byte {
	if !strings.HasSuffix(target.Path, alertmanagerPath) {
		target.Path = path.Join(target.Path, alertmanagerPath)
	}
	type annotations struct {
		Summary     string `json:"summary"`
		Description string `json:"description"`
	}
	type alert struct {
		Labels       labels      `json:"labels"`
		Annotations  annotations `json:"annotations"`
		StartsAt     time.Time   `json:"startsAt"`
		EndsAt       time.Time   `json:"endsAt"`
		GeneratorURL string      `json:"generatorURL,omitempty"`
	}
	list := make([]alert, len(alerts))
	for i, f := range alerts {
		d := draft{events: []lineage.Event{f.Event}, links: mostLinks, page: h.Page}
		list[i] = alert{labelsOf(f.Event), annotations{d.title(), d.body(plain())}, f.Since, f.Until, d.destination()}
	}
	return encode(list)
}
