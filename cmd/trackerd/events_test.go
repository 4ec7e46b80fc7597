package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/trackerd/trackerd/lineage"
)

const eventSchema = "../../docs/events.schema.json"

// eventfulFlags make a topic of each group of linked words, whatever its size.
var eventfulFlags = []string{"--window", "6h", "--hop", "1h", "--method", "islands", "--ts", "1000"}

// eventfulNews returns two days of records, in time order, whose stories go
// through all that a story can.
func eventfulNews() (records []string) {
	stories := []struct {
		from, to, hourly int
		words            string
	}{
		{0, 48, 2, "oil opec barrel crude"},
		{40, 42, 25, "oil opec barrel crude"},
		{2, 4, 6, "dam flood valley rescue"},
		{30, 32, 6, "dam flood valley rescue"},
		{0, 10, 4, "vote poll ballot rally debate"},
		{10, 13, 4, "vote poll ballot winner cabinet oath"},
		{13, 24, 4, "ballot winner cabinet oath"},
		{0, 24, 3, "strike union wage picket"},
		{0, 24, 2, "port ship cargo crane"},
		{8, 10, 25, "strike union wage picket port ship cargo crane"},
		{20, 22, 25, "court judge trial jury fire smoke blaze ash"},
		{20, 25, 3, "court judge trial jury"},
		{20, 25, 3, "fire smoke blaze ash"},
	}
	random := rand.New(rand.NewPCG(1, 1))
	start := time.Date(2024, 5, 6, 0, 0, 0, 0, time.UTC)
	for hour := range 48 {
		titles := make([]string, 80) // about nothing
		for _, s := range stories {
			if s.from <= hour && hour < s.to {
				titles = append(titles, slices.Repeat([]string{s.words}, s.hourly)...)
			}
		}
		for i, title := range titles {
			n, words := len(records), strings.Fields(title)
			random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] }) // or they would be a phrase
			records = append(records, fmt.Sprintf(`{"id":"a%d","published":%q,"title":"%s x%d y%d","url":"https://outlet%d.example/%d"}`,
				n, start.Add(time.Duration(hour)*time.Hour+time.Duration(i)*time.Second).Format(time.RFC3339), strings.Join(words, " "), n, n, n%11, n))
		}
	}
	return records
}

// replayed returns the events that a replay of the records prints.
func replayed(t *testing.T, records []string, flags ...string) []string {
	t.Helper()
	replay := exec.CommandContext(t.Context(), "trackerd", slices.Concat([]string{"replay"}, eventfulFlags, flags)...)
	replay.Stdin, replay.Stderr = strings.NewReader(strings.Join(records, "\n")), t.Output()
	out, err := replay.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestEventsOfEveryTypeFitTheSchema(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(eventSchema)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(line string) error {
		instance, err := jsonschema.UnmarshalJSON(strings.NewReader(line))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(instance)
	}
	seen := map[string]int{}
	for _, line := range append(replayed(t, eventfulNews()), replayed(t, eventfulNews(), "--method", "stories", "--article-events", "all")...) {
		var e event.Event
		if err := e.UnmarshalJSON([]byte(line)); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		if cloud, own := e.Validate(), validate(line); cloud != nil || own != nil {
			t.Fatalf("CloudEvents says %v, and the schema says %v: %s", cloud, own, line)
		}
		if validate(strings.NewReplacer(`"articles":`, `"count":`, `"seen":`, `"read":`).Replace(line)) == nil {
			t.Fatalf("the schema lets a field go missing: %s", line)
		}
		seen[e.Type()]++
	}
	for _, want := range schema.Properties["type"].Enum.Values {
		if seen[want.(string)] == 0 {
			t.Errorf("no event was a %s: %v", want, seen)
		}
	}
}

func TestEveryEventFieldIsDocumented(t *testing.T) {
	type object struct {
		Properties map[string]struct{} `json:"properties"`
		Defs       map[string]object   `json:"$defs"`
	}
	var schema object
	text, err := os.ReadFile(eventSchema)
	if err == nil {
		err = json.Unmarshal(text, &schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../docs/events.md")
	if err != nil {
		t.Fatal(err)
	}
	for typ, described := range map[reflect.Type]object{
		reflect.TypeFor[lineage.Event]():        schema,
		reflect.TypeFor[lineage.Data]():         schema.Defs["heartbeat"],
		reflect.TypeFor[lineage.Summary]():      schema.Defs["summary"],
		reflect.TypeFor[lineage.Report]():       schema.Defs["report"],
		reflect.TypeFor[lineage.Filing]():       schema.Defs["filing"],
		reflect.TypeFor[lineage.FiledArticle](): schema.Defs["article"],
		reflect.TypeFor[lineage.Evidence]():     schema.Defs["evidence"],
		reflect.TypeFor[lineage.Reach]():        schema.Defs["reach"],
		reflect.TypeFor[lineage.Relative]():     schema.Defs["relative"],
		reflect.TypeFor[lineage.Citation]():     schema.Defs["citation"],
	} {
		for field := range typ.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if _, ok := described.Properties[name]; !field.Anonymous && (!ok || !bytes.Contains(page, []byte(name+"`"))) {
				t.Errorf("%s.%s is missing from the schema or from events.md", typ, field.Name)
			}
		}
	}
}
