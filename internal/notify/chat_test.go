package notify

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/trackerd/trackerd/lineage"
)

func composed(h Hook, events ...lineage.Event) request {
	var alerts []alert
	for _, e := range events {
		alerts = append(alerts, must(newAlert(0, e)))
	}
	return checked(h).compose(alerts)
}

// payload has the text fields of every chat service.
type payload struct {
	Text, Content, Title, Message string
	Embeds                        []struct{ Description string }
}

func decoded(r request) (p payload) {
	if err := json.Unmarshal(r.body, &p, json.MatchCaseInsensitiveNames(true)); err != nil {
		panic(err)
	}
	return p
}

func TestEachServiceGetsItsOwnEscapingAndEndpoint(t *testing.T) {
	e := story("Tarnwick")
	e.Data.Headline = "<!channel> @everyone *AT&T*\n[x](https://y.example)"
	e.Data.Earliest.Title, e.Data.Earliest.URL = "a_b", `https://herald.example/(a)?b="|>&c`
	e.Data.Sample = []lineage.Citation{{Title: "c", Source: "odd.example", URL: "javascript:alert(1)"}}
	const link, footer = `https://herald.example/%28a%29?b=%22%7C%3E`, `news · Tarnwick, dam · 10 Mar 09:30 UTC`
	for _, test := range []struct {
		hook         Hook
		target, body string
	}{{
		Hook{URL: "https://hooks.slack.com/services/T/B/key"}, "https://hooks.slack.com/services/T/B/key",
		`{"text":"*New: &lt;!channel&gt; ` + unmention + `everyone ∗AT&amp;T∗ [x](https://y.example)*\n4 publishers in 20 minutes\n` +
			`• c – odd.example\n• Earliest: aˍb – <` + link + `&amp;c|herald.example>\n` + footer + `","unfurl_links":false,"unfurl_media":false}`,
	}, {
		Hook{URL: "https://discord.com/api/webhooks/1/key?thread_id=2"}, "https://discord.com/api/webhooks/1/key?thread_id=2&wait=true",
		`{"content":"**New: \\<!channel\\> \\@everyone \\*AT&T\\* \\[x\\](https\\://y.example)**","embeds":[{"description":"4 publishers in 20 minutes\n` +
			`• c – odd.example\n• Earliest: a\\_b – [herald.example](` + link + `&c)\n` + footer + `"}],"allowed_mentions":{"parse":[]}}`,
	}, {
		Hook{Token: "1:key", Chat: "-100"}, "https://api.telegram.org/bot1:key/sendMessage",
		`{"chat_id":"-100","text":"<b>New: &lt;!channel&gt; ` + unmention + `everyone *AT&amp;T* [x](https://y.example)</b>\n4 publishers in 20 minutes\n` +
			`• c – odd.example\n• Earliest: a_b – <a href=\"` + link + `&amp;c\">herald.example</a>\n` + footer + `","parse_mode":"HTML","link_preview_options":{"is_disabled":true}}`,
	}, {
		Hook{Preset: Ntfy, URL: "https://push.example/ntfy/alerts/?auth=key"}, "https://push.example/ntfy/?auth=key",
		`{"topic":"alerts","title":"New: <!channel> @everyone *AT&T* [x](https://y.example)","message":"4 publishers in 20 minutes\n` +
			`• c – odd.example\n• Earliest: a_b – herald.example ` + link + `&c\n` + footer + `","click":"` + link + `&c"}`,
	}} {
		if r := composed(test.hook, e); r.target.String() != test.target || string(r.body) != test.body {
			t.Errorf("got  %s %s\nwant %s %s", r.target, r.body, test.target, test.body)
		}
	}
}

func TestABurstReadsAsAList(t *testing.T) {
	ash, birch := story("Ash"), story("Birch")
	birch.Type, birch.Data.Tags = lineage.Surged, []string{"WATER"}
	want := `*2 alerts: Ash, dam · Birch, dam*

*New: Dam bursts above Ash*
4 publishers in 20 minutes – <https://post.example/Ash|post.example>
news · Ash, dam · 10 Mar 09:30 UTC · <https://desk.example/topics/Ash?alert=1773135000|Open topic>

*Surging: Dam bursts above Birch*
4 publishers in 20 minutes – <https://post.example/Birch|post.example>
news · watching WATER · Birch, dam · 10 Mar 09:30 UTC · <https://desk.example/topics/Birch?alert=1773135000|Open topic>`
	if got := decoded(composed(Hook{Preset: Slack, URL: receiverURL, Page: "https://desk.example/"}, ash, birch)).Text; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestALateAlertStillFiresInAlertmanager(t *testing.T) {
	r := composed(Hook{Preset: Alertmanager, URL: "http://alertmanager:9093"}, story("Ash"), story("Birch"))
	var alerts []struct {
		Labels, Annotations map[string]string
		StartsAt, EndsAt    time.Time
	}
	if err := json.Unmarshal(r.body, &alerts, json.MatchCaseInsensitiveNames(true)); err != nil || len(alerts) != len(r.alerts) {
		t.Fatalf("%s: %v", r.body, err)
	}
	a := alerts[0]
	if r.target.Path != "/api/v2/alerts" || a.StartsAt.IsZero() || a.StartsAt.After(time.Now()) || time.Until(a.EndsAt) < firesFor/2 {
		t.Errorf("%s got %s", r.target, r.body)
	}
	if got := string(encode(a.Labels)); got != `{"alertname":"NewsTopic","desk":"news","event":"emerged","topic":"Ash"}` || a.Annotations["summary"] != "New: Dam bursts above Ash" {
		t.Errorf("got %s", r.body)
	}
}

func TestAnyTextFitsAndStaysText(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		piece := rapid.SampledFrom([]string{"", "a", "&", "<b>", `"`, `\`, "😀", "я ", "*", "@", "\n", "\x1b", "\u202e", "\xff", "://"})
		return strings.Repeat(piece.Draw(t, "a")+piece.Draw(t, "b"), rapid.SampledFrom([]int{1, 60, 330, 1500}).Draw(t, "n"))
	})
	event := rapid.Custom(func(t *rapid.T) lineage.Event {
		e, s := story("a"), text.Draw(t, "text")
		e.Desk, e.Data.Headline, e.Data.Label, e.Data.Why = s, s, s, s
		for _, c := range []*lineage.Citation{&e.Data.Earliest, &e.Data.Sample[0], &e.Data.Sample[1]} {
			c.Title, c.Source, c.URL = s, c.Source+s, c.URL+"?"+text.Draw(t, "query")
		}
		return e
	})
	for seed := range 80 {
		events := rapid.SliceOfN(event, 1, 4).Example(seed)
		render := func(preset Preset) payload {
			return decoded(composed(Hook{Preset: preset, URL: "http://receiver/bot1?chat_id=1", Page: "https://desk.example"}, events...))
		}
		if s := render(Slack).Text; length(s) > 4000 || strings.Count(s, "<") != strings.Count(s, "<https://") || strings.ContainsAny(s, "\x1b\u202e") {
			t.Errorf("Slack: %q", s)
		}
		if p := render(Discord); length(p.Content) > 2000 || length(p.Embeds[0].Description) > 4096 || p.Embeds[0].Description == "" {
			t.Errorf("Discord: %q", p)
		}
		if p := render(Ntfy); len(p.Title) > 1024 || len(p.Title)+len(p.Message) > 4096 {
			t.Errorf("ntfy: %q", p)
		}
		s := render(Telegram).Text
		if length(s) > 4096 {
			t.Errorf("Telegram: %d characters", length(s))
		}
		for tags := xml.NewDecoder(strings.NewReader(s)); ; {
			token, err := tags.Token()
			if errors.Is(err, io.EOF) {
				break
			}
			if tag, ok := token.(xml.StartElement); err != nil || ok && !slices.Contains([]string{"a", "b"}, tag.Name.Local) {
				t.Fatalf("Telegram: %v in %q", err, s)
			}
		}
	}
}

func TestAPreviewGroupsTheEventsOfOneWindow(t *testing.T) {
	later := story("Cedar")
	later.Time = later.Time.Add(time.Hour)
	messages := must(Hook{Preset: Ntfy}.Preview([]lineage.Event{story("Ash"), story("Birch"), later}))
	want := `New: Dam bursts above Cedar
4 publishers in 20 minutes
• Read it at post.example https://post.example/Cedar
• Cedar is evacuated – wire.example https://wire.example/Cedar
• Earliest: Flood warning for Cedar – herald.example https://herald.example/Cedar
news · Cedar, dam · 10 Mar 10:30 UTC`
	if len(messages) != 2 || !strings.HasPrefix(messages[0].Text, "2 alerts") || messages[1].Text != want {
		t.Errorf("got %s", messages)
	}
}
