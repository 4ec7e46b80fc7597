package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/trackerd/trackerd/internal/notify"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/window"
)

// load reads c.yaml from a folder of its own. Further files follow it as in a txtar.
func load(t *testing.T, text string, o Overrides) (c *Config, dir string, err error) {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte("-- c.yaml --\n" + text)))
	if err != nil {
		t.Fatal(err)
	}
	dir = t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	o.Connects = true
	c, err = Load(filepath.Join(dir, "c.yaml"), o)
	return c, dir, err
}

func mustLoad(t *testing.T, text string, o Overrides) *Config {
	t.Helper()
	c, _, err := load(t, text, o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func sources(c *Config) (lines []string) {
	for _, d := range c.Desks {
		words := []string{d.Name}
		for _, feed := range d.Feeds.Subscriptions {
			words = append(words, feed.URL)
		}
		lines = append(lines, strings.Join(append(words, d.Kafka.Topics...), " "))
	}
	return lines
}

func TestExample(t *testing.T) {
	c, err := Load("../../configs/trackerd.yaml", Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range c.Desks {
		equal(t, d.Window, window.Defaults())
		equal(t, d.hasSources(), true)
	}
}

func TestExampleWithEveryKeySwitchedOn(t *testing.T) {
	text, err := os.ReadFile("../../configs/trackerd.yaml")
	if err != nil {
		t.Fatal(err)
	}
	text = regexp.MustCompile(`(?m)^( *)#(\w|  (- |  )*[\w-])`).ReplaceAll(text, []byte("$1$2"))
	t.Setenv("KAFKA_PASSWORD", "p: #w")
	t.Setenv("SLACK_WEBHOOK_URL", "https://chat.example/hook")
	t.Setenv("HOOK_SECRET", "whsec_c2VjcmV0LXNlY3JldC1zZWNyZXQtc2VjcmV0")
	c, dir, err := load(t, string(text)+"-- token.txt --\n\ufeffopen sesame\r\n-- english.opml --\n"+folders+"-- russian.opml --\n"+folders, Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, c.DB, filepath.Join(dir, "trackerd.db"))
	equal(t, c.Token, "open sesame")
	equal(t, c.Retention, 90*day)
	equal(t, c.Kafka.SASL.Password, "p: #w")
	equal(t, c.Kafka.TLS != nil, true)
	markets := c.Desks[2].Kafka
	equal(t, fmt.Sprint(markets.Topics, markets.Group, markets.Hop, markets.Fields.Title), "[newswire]trackerd-markets1m0sdata.headline")
	equal(t, c.Hooks[1], notify.Hook{
		Name: "oil", Preset: notify.Webhook, URL: "https://example.org/trackerd", Secret: "whsec_c2VjcmV0LXNlY3JldC1zZWNyZXQtc2VjcmV0",
		Filter: notify.Filter{Types: []lineage.Type{lineage.Emerged, lineage.Surged}, Tags: []string{"OIL"}},
	})
}

func TestDesksInheritSettingsButNotSources(t *testing.T) {
	c := mustLoad(t, `
desks:
  markets:
    feeds: http://b.example
    hop: 1m
    watchlist: {oil: Brent, "NO": Norway}
feeds: [http://a.example]
window: 2d
watchlist: {OIL: [OPEC], AAPL: {names: ["Apple, Inc."], publishers: 2}}
`, Overrides{})
	equal(t, sources(c), []string{"markets http://b.example", "news http://a.example"})
	equal(t, [...]time.Duration{c.Desks[0].Window.Length, c.Desks[0].Window.Hop, c.Desks[1].Window.Hop}, [...]time.Duration{2 * day, time.Minute, 5 * time.Minute})
	equal(t, c.Desks[0].Watchlist, []lineage.Watch{
		{Tag: "AAPL", Names: []string{"Apple, Inc."}, Publishers: 2}, {Tag: "oil", Names: []string{"Brent"}}, {Tag: "NO", Names: []string{"Norway"}},
	})
	equal(t, c.Desks[1].Watchlist[0], lineage.Watch{Tag: "OIL", Names: []string{"OPEC"}})
}

const folders = `<opml><body>
<outline text="Tech &amp; Science"><outline xmlUrl="http://t.example"/></outline>
<outline text="World"><outline xmlUrl="http://w.example"/></outline>
</body></opml>
`

func TestFolders(t *testing.T) {
	const text = "opml: list.opml\ndesks: {world: {hop: 1m}}\n-- list.opml --\n" + folders
	equal(t, sources(mustLoad(t, text, Overrides{})), []string{"world", "news http://t.example http://w.example"})
	c := mustLoad(t, "folders: yes\n"+text, Overrides{})
	equal(t, sources(c), []string{"world http://w.example", "tech-science http://t.example"})
	equal(t, c.Desks[0].Window.Hop, time.Minute)
	equal(t, sources(mustLoad(t, text, Overrides{Folders: true, Desks: []string{"tech-science"}})), []string{"tech-science http://t.example"})
}

func TestOverrides(t *testing.T) {
	const text = `
listen: 127.0.0.1:1
retention: 7d
kafka: {brokers: "a:1, b:1"}
desks:
  world: {feeds: http://w.example, hop: 1m, poll: 5m}
  markets: {kafka: {in: wire}}
hooks: {url: http://h.example, desks: markets}
`
	equal(t, mustLoad(t, text, Overrides{}).Kafka.Brokers, []string{"a:1", "b:1"})
	c := mustLoad(t, text, Overrides{
		Listen: "127.0.0.1:2", Retention: new(time.Duration), Poll: new(time.Second), KafkaBrokers: []string{"c:1"},
		Window: func(s *window.Settings) { s.Hop = time.Hour },
		Desks:  []string{"World"}, Feeds: []string{"http://x.example"},
		Hooks: []string{"http://i.example"}, HookSecret: "whsec_c2VjcmV0LXNlY3JldC1zZWNyZXQtc2VjcmV0",
	})
	equal(t, sources(c), []string{"world http://w.example http://x.example"})
	equal(t, fmt.Sprint(c.Listen, c.Kafka.Brokers, c.Retention, c.Desks[0].Window.Hop, c.Desks[0].Feeds.Interval), "127.0.0.1:2[c:1] 0s 1h0m0s 1s")
	equal(t, []notify.Secret{c.Hooks[0].Secret, c.Hooks[1].URL}, []notify.Secret{"whsec_c2VjcmV0LXNlY3JldC1zZWNyZXQtc2VjcmV0", "http://i.example"})

	if _, _, err := load(t, text, Overrides{Desks: []string{"wrold"}}); err == nil || !strings.Contains(err.Error(), "not one of world, markets") {
		t.Errorf("an unknown desk gave %v", err)
	}
}

func TestTheTopLevelGroupIsEveryDesksDefault(t *testing.T) {
	c := mustLoad(t, "kafka: {brokers: a:1, group: ours}\ndesks: {a: {kafka: {in: a}}, b: {kafka: {in: b, group: own}}}", Overrides{KafkaIn: []string{"c"}})
	equal(t, []string{c.Desks[0].Kafka.Group, c.Desks[1].Kafka.Group, c.Desks[2].Kafka.Group}, []string{"ours", "own", "ours"})
}

func TestADeskHasItsOwnUserAgent(t *testing.T) {
	const text = "user_agent: ours\ndesks: {a: {}, b: {user_agent: own}}"
	for flag, want := range map[string]string{"": "ours own", "flag": "flag flag"} {
		c := mustLoad(t, text, Overrides{UserAgent: flag})
		equal(t, c.Desks[0].Feeds.UserAgent+" "+c.Desks[1].Feeds.UserAgent, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := mustLoad(t, "window: 36h\nmethod: islands\nfeeds: [http://a.example]\n", Overrides{})
	for _, text := range []string{
		"\ufeffwindow: 36h\r\nmethod: islands\r\nfeeds:\r\n- http://a.example\r\n",
		"---\nWindow: 1d 12h\nMETHOD: Islands\nfeeds:\n  - ' http://a.example '\n  -\nhooks:\ndesks:\n---\n",
		"window:\u00a036h\nmethod: islands\nfeeds:\n\u00a0\u00a0- http://a.example\n",
		`{"window": "1.5D", "method": "islands", "feeds": "http://a.example"}`,
	} {
		equal(t, mustLoad(t, text, Overrides{}), want)
	}
	equal(t, mustLoad(t, "hooks: [http://h.example]", Overrides{}), mustLoad(t, "hooks: [{url: http://h.example}]", Overrides{}))
	equal(t, sources(mustLoad(t, "# nothing yet\n", Overrides{})), []string{"news"})
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"hop: 5m\nwindwo: 1h":       "c.yaml:2: windwo: unknown key; here the keys are article_events, db, depth,",
		"desks:\n  a:\n    db: x":   "c.yaml:3: db: unknown key",
		"hop: 5m\nhop: 1m":          "c.yaml:2: hop: already set on line 1",
		"\nhop: 5":                  `c.yaml:2: hop: this is not a duration`,
		"retention: 6 months":       "is not a duration",
		"hop: -5m":                  "is not a duration",
		"hop: [5m]":                 "c.yaml:1: hop: expected one value",
		"token:":                    "c.yaml:1: token: expected one value",
		"ts: 0,05":                  "is not a number",
		"method: rubric":            "is not one of stories, islands",
		"poll: 0":                   "c.yaml:1: poll: poll no more often",
		"listen: 8080":              "c.yaml:1: listen: expected host:port",
		"desks:\n  a: {window: 1m}": "c.yaml:2: a: a window of 1m is shorter than its hop of 5m",
		"retention: 1h":             "shorter than the window",
		"desks:\n  a/b: {}":         "c.yaml:2: a/b: a desk's name",
		"desks:\n- name: a":         `c.yaml:1: desks: expected "key: value"`,
		"feeds:\n- http://a\n- a.example/hunter2":                      "c.yaml:3: feeds: a feed's address",
		"feeds:\n  http://a\n  http://b":                               "several addresses run together",
		"opml: none.opml":                                              "c.yaml:1: opml: open ",
		"kafka: {in: wire}":                                            "needs brokers",
		"kafka: {brokers: a:1, in: t, out: t}":                         "both read and written",
		"kafka: {brokers: a:1, in: a b}":                               "not a Kafka topic's name",
		"\nkafka: {brokers: a:1, sasl: {user: u}}":                     "c.yaml:2: kafka: sasl: a login needs",
		"kafka: {sasl: {password:hunter2}}":                            "c.yaml:1: unknown key",
		"kafka: {sasl: {password: abc,hunter2}}":                       "c.yaml:1: unknown key",
		"kafka: {sasl: {mechanism: hunter2}}":                          "mechanism: this is not one of PLAIN",
		"{token hunter2}":                                              "c.yaml:1: unknown key",
		"token: *hunter2":                                              "put it in quotes",
		"token_file: hunter2":                                          "token_file: the file cannot be read",
		"hop: 5m\n  token:hunter2":                                     "hop: this is not a duration",
		"opml: https://a.example/hunter2":                              "not an address",
		"hooks:\n- url: http://a\n  types: emerged\n    token:hunter2": "this is not an event type",
		"hooks:\n- url: http://a\n  desks: news\n    token:hunter2":    "one of its desks",
		`user_agent: "a\nb"`:                                           "one line",
		"kafka: {sasl: hunter2}":                                       `sasl: expected "key: value"`,
		"fields: {timezone: Mars}":                                     "c.yaml:1: timezone: this is not a time zone",
		"watchlist:\n  OIL:":                                           "c.yaml:2: OIL: a tag needs names",
		"token: ${TRACKERD_NO_SUCH}":                                   "the variable TRACKERD_NO_SUCH is not set",
		"token: a\ntoken_file: c.yaml":                                 "not both",
		"token_file: t\n-- t --\n":                                     "t is empty",
		"hooks:\n- url: http://a\n- url: hunter2":                      "c.yaml:3: hooks: a hook needs a url",
		"hooks:\n- url:http://a/hunter2":                               "c.yaml:2: hooks: a hook needs a url",
		"hooks:\n- {url: http://a, secret: hunter2!}":                  "c.yaml:2: hooks: a hook's secret",
		"hooks:\n- {url: http://a, desks: [wrold]}":                    "one of its desks is not one of news",
		"hooks:\n- {url: http://a, tags: [OIL]}":                       "in no watchlist",
		"hooks:\n- {url: http://a, types: [emergency]}":                "not an event type",
		"desks:\n\ta: {}":                                              "line 2",
		"hop: 5m\n---\nhop: 1m":                                        "c.yaml:2: a second document",
		strings.Repeat("# padding\n", maxSize/10+1):                    "larger than 4 MiB",
	} {
		_, _, err := load(t, text, Overrides{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60q gave %v, want %q and no secret", text, err, want)
		}
	}
}

func TestDurationReadsWhatItWrites(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", "90s": "1m30s", "120m": "2h", "1d": "24h", "2w": "14d", "1w1d": "8d", "0.5d30m": "750m",
		"30 days": "30d", "1 Hour 5 min": "65m", "2 weeks": "14d", "10 seconds": "10s",
	} {
		var d, again Duration
		if err := d.Set(text); err != nil || d.String() != want || again.Set(want) != nil || again != d {
			t.Errorf("%s gave %s, %v; want %s", text, &d, err, want)
		}
	}
}
