package notify

import (
	"net/url"
	"path"
	"strings"
	"time"
)

const (
	alertmanagerPath = "/api/v2/alerts"

	// firing is how long an alert stays active. It has to outlast a route's
	// group_wait and group_interval, or it would resolve before anyone is told.
	firing = time.Hour
)

// alertmanager raises one alert. Labels are an alert's identity, so a repeated
// delivery is the same alert, and text from feeds goes only in annotations.
func alertmanager(_ Hook, target *url.URL, d draft) ([]byte, bool) {
	if !strings.HasSuffix(target.Path, alertmanagerPath) {
		target.Path = path.Join(target.Path, alertmanagerPath)
	}
	type labels struct {
		Name  string `json:"alertname"`
		Event string `json:"event"`
		Desk  string `json:"desk"`
		Topic string `json:"topic"`
		Tags  string `json:"tags,omitempty"`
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
	// By the event's own time, a late delivery would arrive already resolved.
	e, now := d.events[0], time.Now().UTC().Truncate(time.Second)
	return encode([]alert{{
		Labels:       labels{"NewsTopic", verb(e.Type), e.Desk, e.Subject, strings.Join(e.Data.Tags, ",")},
		Annotations:  annotations{d.title(), d.body(plain())},
		StartsAt:     now,
		EndsAt:       now.Add(firing),
		GeneratorURL: d.destination(),
	}}), true
}
