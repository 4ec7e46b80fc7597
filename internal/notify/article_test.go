package notify

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/lineage"
)

// article returns the first event of an article about a tag, in no topic.
func article(id string, novelty float64) lineage.Event {
	e := story(id)
	cited := e.Data.Sample[0]
	cited.ID = id
	e.Type, e.Subject = lineage.Filed, ""
	e.Data = lineage.Data{
		Filing: &lineage.Filing{Article: lineage.FiledArticle{Citation: cited}, Novelty: novelty, Relevance: lineage.Relevance{"HYDRO": 0.9, "OIL": 0.2}},
		Report: &lineage.Report{Headline: cited.Title, Tags: []string{"HYDRO"}},
	}
	return e
}

func refiled(e lineage.Event, topic string) lineage.Event {
	filing, report := *e.Data.Filing, *e.Data.Report
	filing.Refiled, filing.Topic, report.Label, report.Articles = true, topic, topic+", dam", 3
	e.ID, e.Subject, e.Data = e.ID+"-again", topic, lineage.Data{Filing: &filing, Report: &report}
	return e
}

func TestAHookGetsArticlesOnlyIfItAsks(t *testing.T) {
	filed := []lineage.Type{lineage.Filed}
	for want, filter := range map[string]Filter{
		"Elm":                 {Tags: []string{"HYDRO"}},
		"Ash":                 {Tags: []string{"HYDRO"}, Novelty: 0.8},
		"Ash Birch Ash-again": {Types: filed},
		"":                    {Tags: []string{"OIL"}, Relevance: 0.3},
	} {
		withFixture(t, func(r *fixture) {
			r.set(Hook{URL: receiverURL, Filter: filter})
			alert := story("Elm")
			alert.Data.Tags = []string{"HYDRO"}
			commit(r, r.db, false, article("Ash", 0.9), article("Birch", 0.4), refiled(article("Ash", 0.9), "Elm"), alert)
			var got []string
			for _, c := range r.after(stopTimeout) {
				var e lineage.Event
				must(0, json.Unmarshal(c.body, &e))
				got = append(got, e.ID)
			}
			if strings.Join(got, " ") != want {
				r.Errorf("%+v got %q, want %q", filter, got, want)
			}
		})
	}
}

func TestPeopleHearOfAnArticleOnce(t *testing.T) {
	db := openStore(t)
	commit(t, db, false, article("Ash", 0.9), refiled(article("Ash", 0.9), "Elm"), story("Elm"))
	hook := checked(Hook{URL: receiverURL, Preset: Slack, Filter: Filter{Types: []lineage.Type{lineage.Filed}}})
	var picked int
	for _, entry := range must(readLog(db, 0, time.Time{}, true)) {
		if must(hook.Filter.pick(db, entry)) != nil {
			picked++
		}
	}
	if picked != 1 {
		t.Errorf("it picks %d events", picked)
	}
	if _, err := hook.Filter.History(db, 0); !strings.Contains(fmt.Sprint(err), "--article-events") {
		t.Errorf("a preview of a desk that raises none gives %v", err)
	}
}

func TestAnArticleReadsWell(t *testing.T) {
	first, joined := article("Ash", 0.93), refiled(article("Birch", 0.4), "Elm")
	for want, events := range map[string][]lineage.Event{
		`*HYDRO: Dam bursts above Ash*
Novelty 0.93 · relevance to HYDRO 0.90, OIL 0.20 · in no story yet
• Read it at <https://post.example/Ash|post.example>
news · 10 Mar 09:30 UTC`: {first},
		`*2 alerts: HYDRO: Dam bursts above Ash · HYDRO: Dam bursts above Birch*

*HYDRO: Dam bursts above Ash*
Novelty 0.93 · relevance to HYDRO 0.90, OIL 0.20 · in no story yet – <https://post.example/Ash|post.example>
news · 10 Mar 09:30 UTC

*HYDRO: Dam bursts above Birch*
Novelty 0.40 · relevance to HYDRO 0.90, OIL 0.20 · one of 3 articles in its story – <https://post.example/Birch|post.example>
news · Elm, dam · 10 Mar 09:30 UTC · <https://desk.example/topics/Elm?alert=1773135000|Open topic>`: {first, joined},
	} {
		var got struct {
			Text string `json:"text"`
		}
		must(0, json.Unmarshal(must(Hook{Preset: Slack, Page: "https://desk.example"}.Preview(events))[0].Body, &got))
		if got.Text != want {
			t.Errorf("got\n%s\nwant\n%s", got.Text, want)
		}
	}
	for _, preset := range Presets() {
		body := string(must(Hook{Preset: preset}.Preview([]lineage.Event{first}))[0].Body)
		if slices.ContainsFunc([]string{"Dam bursts above Ash", "https://post.example/Ash", "HYDRO", "0.93"}, func(s string) bool { return !strings.Contains(body, s) }) {
			t.Errorf("%s gets %s", preset, body)
		}
	}
	if labelsOf(first) == labelsOf(article("Birch", 0.93)) {
		t.Error("Alertmanager would take two articles for one alert")
	}
}
