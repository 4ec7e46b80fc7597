package stream

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

var morning = time.Date(2026, 3, 10, 9, 30, 0, 0, time.UTC)

func decode(t *testing.T, fields Fields, record string) (Article, error) {
	t.Helper()
	d, err := NewDecoder(fields)
	if err != nil {
		t.Fatal(err)
	}
	return d.Decode([]byte(record))
}

var records = []struct {
	name   string
	fields Fields
	record string
	want   Article
}{
	{
		name:   "common names",
		record: `{"GUID":12345678901234567890,"Head Line":"A &amp; B","summary":"s","Content":"<p>c</p>","pub_date":1773135000,"Link":"https://www.example.org/a?utm_source=x","language":"en-GB","x":[{}]}`,
		want:   Article{ID: "12345678901234567890", Title: "A & B", Body: "c", Published: morning, URL: "https://www.example.org/a", Source: "example.org", Lang: "en"},
	},
	{
		name:   "a blank gives way to the next name",
		record: `{"id":"1","body":" ","content":null,"description":"d","seen":true}`,
		want:   Article{ID: "1", Body: "d"},
	},
	{
		name:   "nested values and lists",
		record: `{"id":"1","source":{"id":"x","name":"The Courier"},"author":{"id":"2","title":"Dr"},"title":{"rendered":"t"},"text":["a","b"],"labels":["x, y",7]}`,
		want:   Article{ID: "1", Source: "The Courier", Title: "t", Body: "a\nb", Labels: []string{"x, y", "7"}},
	},
	{
		name:   "labels in one cell",
		record: `{"id":"1","title":"t","category":"['oil', 'gas']; coal"}`,
		want:   Article{ID: "1", Title: "t", Labels: []string{"oil", "gas", "coal"}},
	},
	{
		name:   "escapes",
		record: `{"id":"1","\u0074itle":"\"q\" \\n","body":"a\nb \u00e9 \ud83d"}`,
		want:   Article{ID: "1", Title: `"q" \n`, Body: "a\nb é \ufffd"},
	},
	{
		name:   "the user's names replace the common ones",
		fields: Fields{Title: "data.Story", Published: "when", DateOrder: DayFirst, Timezone: "Europe/Berlin"},
		record: `{"id":"1","title":"no","data":{"story":"yes"},"date":"junk","when":"10/03/2026 10:30"}`,
		want:   Article{ID: "1", Title: "yes", Published: morning},
	},
	{
		name:   "date and time apart",
		record: `{"id":"1","title":"t","time":"9:30 AM","date":"2026-03-10"}`,
		want:   Article{ID: "1", Title: "t", Published: morning},
	},
	{
		name:   "text that says it is plain",
		record: `{"id":"1","title":"The <p> element","body":"&amp;","plain":true}`,
		want:   Article{ID: "1", Title: "The <p> element", Body: "&amp;"},
	},
	{
		name:   "others' fields under our names",
		record: `{"id":"1","title":"t","seen":12,"first_window":"left"}`,
		want:   Article{ID: "1", Title: "t"},
	},
	{
		name:   "a count that could be a spreadsheet's date",
		record: `{"id":"1","title":"t","date":"2026-03-10T09:30:00Z","seen":52000}`,
		want:   Article{ID: "1", Title: "t", Published: morning},
	},
	{
		name:   "a spreadsheet's dates",
		record: `{"id":"1","title":"t","date":46091.3958333,"seen":46091.3958333}`,
		want:   Article{ID: "1", Title: "t", Published: morning, Seen: morning},
	},
	{
		name:   "only the day on which it was seen",
		record: `{"id":"1","title":"t","date":"10 March 2026","seen":"2026-03-10T09:30:00Z"}`,
		want:   Article{ID: "1", Title: "t", Published: morning, Seen: morning},
	},
	{
		name:   "only a day long before it was seen",
		record: `{"id":"1","title":"t","date":"2026-03-08","seen":"2026-03-10T09:30:00Z"}`,
		want:   Article{ID: "1", Title: "t", Published: time.Date(2026, 3, 8, 0, 0, 0, 0, time.UTC), Seen: morning},
	},
	{
		name:   "midnight is a time of day",
		record: `{"id":"1","title":"t","date":"2026-03-10T00:00:00Z","seen":"2026-03-10T09:30:00Z"}`,
		want:   Article{ID: "1", Title: "t", Published: time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC), Seen: morning},
	},
	{
		name:   "a whole text for a title",
		record: `{"id":"1","title":"` + strings.Repeat("a", maxTitle+1) + `","body":"b"}`,
		want:   Article{ID: "1", Body: strings.Repeat("a", maxTitle+1) + "\nb"},
	},
}

func TestDecode(t *testing.T) {
	for _, c := range records {
		if got, err := decode(t, c.fields, c.record); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s:\n got %+v, %v\nwant %+v", c.name, got, err, c.want)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for record, want := range map[string]string{
		`[1]`:                               "not a JSON object",
		`{"title":"a`:                       "cut short",
		`{"title":"a",}`:                    "bad JSON at byte 13",
		`{"title":"a"}{"title":"b"}`:        "own line",
		`{"id":"1"}`:                        "no title or body",
		"{\"title\":\"caf\xe9\"}":           "not UTF-8",
		`{"title":"a","seen":"03/04/2026"}`: "the day or the month",
		`{"title":"a","date":"later"}`:      `date "later"`,
		`{"title":"a","x":` + strings.Repeat("[", 20_000):             "depth",
		`{"title":"a","id":"` + strings.Repeat("1", maxName+1) + `"}`: "limit of 2 KiB",
		`{"body":"` + strings.Repeat("a", MaxBody+1) + `"}`:           "limit of 2 MiB",
	} {
		if _, err := decode(t, Fields{}, record); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", record, err, want)
		}
	}
}

func TestExportedArticleReadsBack(t *testing.T) {
	want := Article{
		ID: "a1", Published: morning.Add(time.Nanosecond), Title: "Ford <F> &amp; <b>co</b>", Plain: true, Body: "a < b\n\n  c", URL: "https://example.org/a?id=1",
		Source: "Wire", Lang: "de", Labels: []string{"oil"}, Desk: "world", Seen: morning.Add(time.Minute),
		FirstWindow: morning.Add(time.Hour), Backlog: true, Windows: []Span{{morning, morning.Add(time.Hour)}},
	}
	for field, value := range reflect.ValueOf(want).Fields() {
		if value.IsZero() && field.Tag.Get("json") != "-" {
			t.Errorf("set %s here, and teach the decoder about it", field.Name)
		}
	}
	checkReadsBack(t, want)
}

func checkReadsBack(t *testing.T, want Article) {
	t.Helper()
	want.MarkPlain()
	record, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	got, err := decode(t, Fields{}, string(record))
	got.MarkPlain()
	if again, _ := json.Marshal(got); err != nil || string(again) != string(record) {
		t.Fatalf("wrote %s\n read %s, %v", record, again, err)
	}
}

func TestDerivedIDs(t *testing.T) {
	id := func(record string) string {
		a, err := decode(t, Fields{}, record)
		if err != nil {
			t.Fatal(err)
		}
		return a.ID
	}
	first := id(`{"title":"a","url":"https://example.org/1?utm_source=x","body":"b"}`)
	if first != id(`{"title":"a","url":"http://www.example.org/1/","body":"b, corrected"}`) {
		t.Error("one article has two ids")
	}
	if first == id(`{"title":"other","url":"https://example.org/1","body":"b"}`) {
		t.Error("articles that share a link share an id")
	}
	if id(`{"title":"Markets close","date":"2026-03-10"}`) == id(`{"title":"Markets close","date":"2026-03-11"}`) {
		t.Error("a daily headline has one id")
	}
}

func TestLangCode(t *testing.T) {
	for declared, want := range map[string]string{
		"en-US": "en", "RU": "ru", "pt_BR": "pt", "deu": "de", "ger": "de", "English": "en", "nb-NO": "no", "zh-Hant": "zh",
		"pl": "pl", "und": "", "unknown": "", "7": "",
	} {
		if got := LangCode(declared); got != want {
			t.Errorf("%q: got %q, want %q", declared, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range records {
		f.Add(c.record)
	}
	f.Fuzz(func(t *testing.T, record string) {
		if a, err := decode(t, Fields{}, record); err == nil {
			checkReadsBack(t, a)
		}
	})
}

// A fuzzer is slow to find the sequences that matter, so this builds them.
func TestCleanArticlesReadBack(t *testing.T) {
	pieces := strings.Split("<|>|</|/>|p|BR|b|a href=|script|<!--|-->|<![CDATA[|]]>|&|amp;|lt;|gt;|#|10;|769;|27;|[0m|;|\"| |\n|\r|\t|"+
		"\u00a0|\u2003|\u00ad|\u0301|e|İ|\xff|https://|//|example.org|@|:|/|?|utm_x=1|id=1|%", "|")
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var s strings.Builder
		for range random.IntN(14) {
			s.WriteString(pieces[random.IntN(len(pieces))])
		}
		return s.String()
	}
	for range 10_000 {
		if a := (Article{Title: text(), Body: text(), URL: "https://" + text(), Source: text(), Lang: text()}); a.Clean() == nil {
			checkReadsBack(t, a)
		}
	}
}
