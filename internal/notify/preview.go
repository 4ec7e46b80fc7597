package notify

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// A History is the events that a filter passes in a stretch of the log.
type History struct {
	From, To time.Time
	Events   []lineage.Event
}

var errNoArticleEvents = errors.New("the database's desks raise no events of articles; to try the filter on its history, make a copy that has them: " +
	"trackerd export articles --db OLD | trackerd replay --db NEW --config FILE --article-events watched")

// History applies the filter, and today's mutes, to the log. A span other than
// zero keeps to that much time before the last event. Events of a catch-up or
// a replay count too, since they show what the filter would do to such news.
func (f Filter) History(db *store.Store, span time.Duration) (h History, err error) {
	var since time.Time
	err = db.View(func(tx *store.Tx) error {
		for _, name := range f.Desks {
			if !slices.ContainsFunc(tx.Desks(), func(d *store.Desk) bool { return strings.EqualFold(d.Name, name) }) {
				return fmt.Errorf("the database has no history of a desk %q", name)
			}
		}
		hasArticles := func(d *store.Desk) bool { return d.Settings.ArticleEvents.On() }
		if f.TakesArticles() && !slices.ContainsFunc(tx.Desks(), hasArticles) {
			return errNoArticleEvents
		}
		for last := range tx.EventsBefore(math.MaxUint64) {
			h.From, h.To = last.Time, last.Time
			if span > 0 {
				since = last.Time.Add(-span)
			}
			break
		}
		return nil
	})
	picker := picker{Filter: f, db: db}
	for after := uint64(0); err == nil; {
		var entries []store.Entry
		entries, err = readLog(db, after, since, f.TakesArticles())
		if len(entries) == 0 {
			break
		}
		after = entries[len(entries)-1].Position
		for _, entry := range entries {
			a, err := picker.pick(entry)
			if err != nil {
				return h, err
			}
			h.add(entry.Time, a)
		}
	}
	return h, err
}

// add widens the history to a time, since one desk's may lag another's.
func (h *History) add(at time.Time, a *alert) {
	if at.Before(h.From) {
		h.From = at
	} else if at.After(h.To) {
		h.To = at
	}
	if a != nil {
		h.Events = append(h.Events, a.event)
	}
}

// readLog returns a page of the entries after a position and since a time, with
// or without those of articles.
func readLog(db *store.Store, after uint64, since time.Time, articles bool) (entries []store.Entry, err error) {
	filter := store.EventFilter{From: since}
	if !articles {
		filter.Types = lineage.Filter{}.Candidates()
	}
	err = db.View(func(tx *store.Tx) error {
		for e := range tx.FindEvents(filter, after, true) {
			entries = append(entries, e)
			if len(entries) == pageSize {
				break
			}
		}
		return nil
	})
	return entries, err
}

// A Message is one request that a hook would make.
type Message struct {
	Text string // as a person would read it
	Body []byte // as the service would get it
}

// Preview returns the messages that the hook would make of events, if it never
// fell behind: those of one window go together. They hold none of its secrets.
func (h Hook) Preview(events []lineage.Event) ([]Message, error) {
	h.URL = "https://localhost/topic"
	if h.Preset != Webhook && slices.ContainsFunc(events, func(e lineage.Event) bool { return e.Data.Report == nil }) {
		return nil, errHeartbeat
	}
	var messages []Message
	for len(events) > 0 {
		var burst []alert
		for _, e := range events[:min(len(events), h.Preset.service().burst)] {
			if !e.Time.Equal(events[0].Time) || e.Desk != events[0].Desk {
				break
			}
			a, err := newAlert(0, e)
			if err != nil {
				return nil, err
			}
			burst = append(burst, a)
		}
		r := h.compose(burst)
		m := Message{Text: string(r.body), Body: r.body}
		if events[0].Data.Report != nil {
			m.Text = r.draft.text(plain())
		}
		messages = append(messages, m)
		events = events[len(r.alerts):]
	}
	return messages, nil
}

// Test makes one attempt to post a sample alert, whatever the hook's filter.
func (h Hook) Test(ctx context.Context) error {
	// A receiver that drops repeats must not drop a second test.
	id := "test-" + rand.Text()
	now := time.Now().UTC().Truncate(time.Second)
	const title = "This is a test of a trackerd hook"
	article := lineage.Citation{ID: id, Published: now, Title: title, URL: "https://example.org/", Source: "example.org"}
	sample, err := newAlert(0, lineage.Event{
		SpecVersion: "1.0", ID: id, Source: "/trackerd/test", Type: lineage.Emerged, Time: now, Subject: id,
		Sequence: "000000000000", Desk: "test", DataContentType: "application/json",
		Data: lineage.Data{Report: &lineage.Report{
			Label: "Test alert", Headline: title, Terms: []string{"test", "alert"}, Articles: 1, Publishers: 1,
			Why:      "Someone ran trackerd hooks test. Nothing has happened.",
			Evidence: &lineage.Evidence{Since: now, Articles: 1, Publishers: 1, Needed: 1},
			Earliest: article, Sample: []lineage.Citation{article},
		}},
	})
	if err != nil {
		return err
	}
	return h.post(ctx, newClient(), h.compose([]alert{sample}))
}
