package notify

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
)

func daily(text string) (d Daily) {
	must(0, d.Set(text))
	return d
}

func TestADailyTimeComesOnceADayWhenTheClocksChange(t *testing.T) {
	for text, want := range map[string][]string{
		"07:30 Europe/London":    {"2026-03-28T07:30:00Z", "2026-03-29T06:30:00Z"},
		"02:30 Europe/Berlin":    {"2026-03-28T01:30:00Z", "2026-03-29T01:00:00Z", "2026-03-30T00:30:00Z"},
		"2:30 America/New_York":  {"2026-03-07T07:30:00Z", "2026-03-08T07:00:00Z", "2026-03-09T06:30:00Z"},
		"00:00 America/Santiago": {"2026-09-05T04:00:00Z", "2026-09-06T04:00:00Z", "2026-09-07T03:00:00Z"},
	} {
		var times []string
		dates := map[string]bool{}
		d := daily(text)
		for now := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC); len(times) < 365; now = now.Add(6 * time.Hour) {
			last := d.last(now)
			if at := last.UTC().Format(time.RFC3339); times == nil || times[len(times)-1] != at {
				times, dates[last.Format(time.DateOnly)] = append(times, at), true
			}
		}
		if len(dates) != 365 || !strings.Contains(strings.Join(times, " "), strings.Join(want, " ")) {
			t.Errorf("%s comes on %d dates, and not at %v", text, len(dates), want)
		}
	}
	for _, text := range []string{"", "7", "25:00", "7:30 pm", "07:30 London"} {
		if new(Daily).Set(text) == nil {
			t.Errorf("%q is taken", text)
		}
	}
}

// midnight is when the fake clock starts.
var midnight = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func briefedHook(at string) Hook {
	return Hook{Name: "desk", Preset: Slack, URL: "https://chat.example/hook", Briefing: daily(at), Filter: Filter{NoEvents: true}}
}

// expectCalls checks the days and the times of the calls so far.
func (r *fixture) expectCalls(after time.Duration, want string) []call {
	r.Helper()
	calls := r.after(after)
	var got []string
	for _, c := range calls {
		got = append(got, c.at.UTC().Format("2 15:04"))
	}
	if strings.Join(got, ", ") != want {
		r.Fatalf("called at %q, want %s", got, want)
	}
	return calls
}

func TestABriefingComesOnceADayAndLateAfterDowntime(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.set(briefedHook("07:00 UTC"))
		news := storetest.NewScript(r.T, r.db, "news", midnight)
		news.Story("strike", "dock").Report("Dockers strike", 6).Raise(lineage.Emerged)
		news.Close(7)
		first := string(r.expectCalls(8*time.Hour, "1 07:00")[0].body)

		r.hooks.Close()
		r.set(briefedHook("09:00 UTC"))
		r.expectCalls(2*time.Hour, "1 07:00")

		r.hooks.Close()
		r.after(2 * day)
		r.set(briefedHook("09:00 UTC"))
		r.expectCalls(time.Minute, "1 07:00") // it waits for the windows to catch up
		news.Story("flood", "river").Report("River floods", 4).Raise(lineage.Emerged)
		news.Close(51)
		second := string(r.expectCalls(time.Hour, "1 07:00, 3 10:01")[1].body)
		if !strings.Contains(first, "Dockers strike") || strings.Contains(second, "Dockers") ||
			!strings.Contains(second, "River floods") || !strings.Contains(second, "Sat 1 Jan 07:00 to Mon 3 Jan 10:00 UTC") {
			r.Errorf("sent\n%s\n%s", first, second)
		}
	})
}

func TestABriefingIsTriedAgainAndARefusedOneIsCoveredByTheNext(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.set(briefedHook("07:00 UTC"))
		news := storetest.NewScript(r.T, r.db, "news", midnight)
		news.Close(7)
		r.answerWith(status(http.StatusBadGateway))
		r.expectCalls(7*time.Hour, "1 07:00")
		r.answerWith(nil)
		r.expectCalls(time.Hour, "1 07:00, 1 07:01")

		news.Story("strike", "dock").Report("Dockers strike", 6).Raise(lineage.Emerged)
		news.Close(24)
		r.answerWith(status(http.StatusBadRequest))
		r.expectCalls(day, "1 07:00, 1 07:01, 2 07:00")
		if !r.sink().Troubled() {
			r.Error("the refusal is not shown")
		}
		news.Close(24)
		r.answerWith(nil)
		last := r.expectCalls(day, "1 07:00, 1 07:01, 2 07:00, 3 07:00")[3]
		if !strings.Contains(string(last.body), "Dockers strike") || r.sink().Troubled() {
			r.Errorf("sent %s, leaving %+v", last.body, r.sink())
		}
	})
}

func TestABriefingHasOnlyTheStoriesThatItsHookTakes(t *testing.T) {
	withFixture(t, func(r *fixture) {
		hook := briefedHook("07:00 UTC")
		hook.Filter.Desks, hook.Filter.Tags = []string{"News"}, []string{"port"}
		hook.Filter.Languages = []string{"en"}
		r.set(hook)
		news, world := storetest.NewScript(r.T, r.db, "news", midnight), storetest.NewScript(r.T, r.db, "world", midnight)
		news.Story("strike", "dock").Report("Dockers strike", 6).Raise(lineage.Emerged).Tags = []string{"PORT"}
		news.Story("flood", "river").Report("River floods", 6).Raise(lineage.Emerged)
		polish := news.Story("strajk", "port").Report("Strajk w porcie", 6).Raise(lineage.Emerged)
		polish.Lang, polish.Tags = "pl", []string{"PORT"}
		world.Story("ferry", "ferry").Report("Ferries halt", 6).Raise(lineage.Emerged).Tags = []string{"PORT"}
		news.Close(7)
		world.Close(7)
		if body := string(r.expectCalls(8*time.Hour, "1 07:00")[0].body); !strings.Contains(body, "Dockers") || strings.Count(body, "•") != 1 {
			r.Errorf("sent %s", body)
		}
	})
}

func TestALongHostileBriefingFitsEachServiceAsText(t *testing.T) {
	const hostile = "<!channel> @everyone <b>[x](y)</b> & *"
	b := newsroom.Briefing{Since: midnight, End: midnight.Add(day)}
	for i := range 40 {
		story := newsroom.Story{Headline: strings.Repeat(hostile, 20), Publisher: hostile, URL: fmt.Sprint("https://a.example/)>|", i), Publishers: 9}
		b.Broke.Items = append(b.Broke.Items, newsroom.Item{Name: hostile, Stories: []newsroom.News{{Story: story}}})
	}
	b.Developed, b.Ended = b.Broke, b.Broke
	for preset, raw := range map[Preset]string{Slack: "<!channel>", Discord: "[x](y)", Telegram: "<b>[x]", Ntfy: ")>|"} {
		hook := Hook{Preset: preset, URL: "https://chat.example/bot1/topic?chat_id=1", Page: "https://desk.example/", Briefing: daily("07:00")}
		body := string(checked(hook).composeBriefing(b).body)
		if strings.Contains(body, raw) || !strings.Contains(body, "•") || !strings.Contains(body, "desk.example/briefing?at=") || length(body) > 5000 {
			t.Errorf("%s is sent %d characters: %s", preset, length(body), body)
		}
	}
	if _, err := Add(nil, Hook{URL: "https://pager.example/", Briefing: daily("07:00")}); err == nil {
		t.Error("a plain webhook takes a briefing")
	}
}
