package rss

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/trackerd/trackerd/stream"
)

func TestWhatCountsAsNews(t *testing.T) {
	ago := func(d time.Duration) string { return today.Add(-d).Format(time.RFC1123Z) }
	type history struct {
		answered time.Duration // how long ago the feed last did, or zero for never
		empty    bool
	}
	var (
		first      = history{}
		watched    = history{answered: time.Minute}
		firstEmpty = history{answered: time.Minute, empty: true}
		downtime   = history{answered: 24 * time.Hour}
	)
	for _, c := range []struct {
		history
		window  time.Duration
		date    string
		backlog bool
		age     time.Duration // as stored
	}{
		{first, 24 * time.Hour, ago(time.Second), true, time.Second},
		{first, 24 * time.Hour, "2026-03-10", true, 12 * time.Hour},
		{watched, 24 * time.Hour, "", false, 0},
		{watched, 24 * time.Hour, ago(8 * time.Hour), false, 8 * time.Hour},
		{watched, 6 * time.Hour, ago(8 * time.Hour), false, 0},
		{watched, 6 * time.Hour, ago(99 * time.Hour), false, 99 * time.Hour},
		{watched, 24 * time.Hour, "2026-03-10", false, 0},
		{watched, 24 * time.Hour, "Mon, 09 Mar 2026 00:00:00 -1000", false, 0},
		{watched, 24 * time.Hour, "2026-03-01", false, 228 * time.Hour},
		{firstEmpty, 24 * time.Hour, ago(time.Minute), false, time.Minute},
		{firstEmpty, 24 * time.Hour, ago(time.Hour), true, time.Hour},
		{firstEmpty, 24 * time.Hour, "", true, 0},
		{downtime, 24 * time.Hour, ago(time.Hour), false, time.Hour},
		{downtime, 24 * time.Hour, ago(20 * time.Hour), true, 20 * time.Hour},
		{downtime, 24 * time.Hour, "2026-03-10", true, 12 * time.Hour},
		{downtime, 24 * time.Hour, "", true, 0},
	} {
		w := &feedPoller{settings: &Settings{Interval: time.Minute, Window: c.window}, log: zap.NewNop()}
		if c.empty {
			w.succeeded(reply{feed: &Feed{}}, today.Add(-c.answered))
		} else if c.answered > 0 {
			w.succeeded(reply{feed: mustParse(t, formats["RSS"])}, today.Add(-c.answered))
		}
		a := w.succeeded(reply{feed: mustParse(t, rssOf("<title>A</title><pubDate>"+c.date+"</pubDate>"))}, today)[0]
		a.Arrive(today)
		if a.Backlog != c.backlog || today.Sub(a.Published) != c.age {
			t.Errorf("%+v: got backlog %v, and the date %v", c, a.Backlog, a.Published)
		}
	}
}

func TestAFloodIsCutAndReported(t *testing.T) {
	core, logs := observer.New(zap.InfoLevel)
	w := &feedPoller{settings: &Settings{Interval: time.Minute}, log: zap.New(core)}
	poll := func(at time.Time, size int) []stream.Article {
		items := make([]string, size)
		for n := range items { // the newest is the last
			items[n] = fmt.Sprintf(`{"title":"%d %d","date_published":%d}`, at.Unix(), n, morning.Unix()+int64(n-size))
		}
		return w.succeeded(reply{feed: mustParse(t, `{"items":[`+strings.Join(items, ",")+`]}`)}, at)
	}
	if got := poll(today, dailyItems); len(got) != dailyItems || w.state.Flooding() {
		t.Errorf("at the limit, %d are taken", len(got))
	}
	poll(today.Add(time.Minute), 1000)
	got := poll(today.Add(2*time.Minute), 1000)
	if len(got) != 7 || !strings.HasSuffix(got[0].Title, " 999") || w.state.Dropped != 2000-13 || !w.state.Flooding() || logs.Len() != 1 {
		t.Errorf("%d are taken and %d dropped, with the log %v", len(got), w.state.Dropped, logs.All())
	}
	if got := poll(today.Add(25*time.Hour), 1000); len(got) != 1000 || w.state.Flooding() {
		t.Errorf("a day later, %d are taken", len(got))
	}
}
