package notify

import (
	"fmt"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// grown makes a held alert, of its story as it stands in a heartbeat's window.
// That event is in no log, so it takes its envelope from the heartbeat.
func (f Filter) grown(story store.Followed, desk *store.Desk, now store.Version, beat store.Entry) (*alert, error) {
	e, err := beat.Event()
	if err != nil {
		return nil, err
	}
	cite := func(number uint64) lineage.Citation { return lineage.Cite(desk.Item(number)) }
	articles, earliest, lead := len(now.Articles), cite(now.Articles[0]), cite(now.Headline)
	report := &lineage.Report{
		Label: now.Label, Headline: lead.Title, Terms: now.Terms, Lang: now.Lang, Tags: now.Tags, Articles: articles, Publishers: now.Publishers,
		Why:      fmt.Sprintf("%d articles from %d publishers by now; it %s on %s", articles, now.Publishers, verb(story.Held), story.Announced.UTC().Format(timeLayout)),
		Evidence: &lineage.Evidence{Since: earliest.Published, Articles: articles, Publishers: now.Publishers, Needed: max(f.Publishers, 1)},
		Earliest: earliest, Sample: []lineage.Citation{lead},
	}
	if latest := now.Articles[articles-1]; latest != now.Headline {
		report.Sample = append(report.Sample, cite(latest))
	}
	e.ID, e.Type, e.Subject, e.Data = e.ID+"-"+story.Topic, story.Held, story.Topic, lineage.Data{Report: report}
	a, err := newAlert(story.Position, e)
	return &a, err
}
