package file

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/trackerd/trackerd/stream"
)

const (
	bridge = `{"id":"1","date":"2026-03-04T09:30:00Z","title":"Café {opens}, at last","body":"One\n\"two\""}`
	ferry  = `{"id":"2","date":"2026-03-25T10:00:00Z","title":"\"Late\" ferry","body":"Three"}`
	sheet  = "id,date,title,body\n1,2026-03-04 09:30,\"Café {opens}, at last\",\"One\n\"\"two\"\"\"\n2,2026-03-25 10:00,\"\"\"Late\"\" ferry\",Three\n"
	both   = "1|2026-03-04 09:30|Café {opens}, at last|One\n\"two\"\n2|2026-03-25 10:00|\"Late\" ferry|Three\n"
)

func summary(c Contents) string {
	var s strings.Builder
	for _, a := range c.Articles {
		fmt.Fprintf(&s, "%s|%s|%s|%s\n", a.ID, a.Published.Format("2006-01-02 15:04"), a.Title, a.Body)
	}
	for _, fault := range c.Faults {
		fmt.Fprintln(&s, fault)
	}
	return s.String()
}

func read(content string, options Options) (Contents, error) {
	return ReadFrom(strings.NewReader(content), "in", options)
}

func zipped(content string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return b.String()
}

func swap(content string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(content)
}

func savedForms() map[string]string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sheet)
	indented := swap(bridge+"\n"+ferry, `{"`, "{\n  \"", `","`, "\",\n  \"")
	return map[string]string{
		"lines":             bridge + "\n" + ferry + "\n",
		"untidy lines":      "\ufeff```json\r\n// news\r\n" + bridge + ",\r\n \r\n" + ferry + "\r\n```",
		"array":             "[" + bridge + "," + ferry + "]",
		"untidy array":      "// news\n[\n" + bridge + ",\n" + ferry + ",\n]\n",
		"indented objects":  indented,
		"an API's answer":   `{"title":"Export","response":{"tags":[{"title":"x"}],"results":[` + bridge + "," + ferry + `],"next":{"page":2}}}`,
		"gzip, in two":      zipped(bridge+"\n") + zipped(ferry),
		"csv":               sheet,
		"utf-16":            utf16,
		"windows":           "\ufeff" + swap(sheet, "\n", "\r\n"),
		"mac":               swap(sheet, "\n", "\r"),
		"semicolons":        "sep=;\n" + swap(sheet, ", ", ", ", ",", ";"),
		"spaces":            swap(sheet, ", ", ", ", ",", " , "),
		"title, empty rows": "Headlines\n,,,\n" + swap(sheet, "id,date,title,body", "ID,Date,Headline,Text,", "\n2,", "\n\n,,,\n2,"),
		"header again":      swap(sheet, "\n2,", "\nid,date,title,body\n2,"),
		"unquoted tsv":      "id\tdate\ttitle\tbody\n1\t2026-03-04 09:30\tCafé {opens}, at last\t\"One\n\"\"two\"\"\"\n2\t2026-03-25 10:00\t\"Late\" ferry\tThree",
		"day first":         swap(sheet, "2026-03-04", "04/03/2026", "2026-03-25", "25/03/2026"),
		"month first":       swap(sheet, "2026-03-04", "3/4/26", "2026-03-25", "3/25/26"),
		"month first, dots": swap(sheet, "2026-03-04", "03.04.2026", "2026-03-25", "03.25.2026"),
		"a time column":     swap(sheet, "date,", "date,time,", " 09:30", ",09:30", " 10:00", ",10:00"),
	}
}

func TestEveryFormReadsAlike(t *testing.T) {
	for name, content := range savedForms() {
		got, err := ReadFrom(iotest.OneByteReader(strings.NewReader(content)), "in", Options{})
		if err != nil || summary(got) != both {
			t.Errorf("%s: got %v and\n%s", name, err, summary(got))
		}
	}
}

func TestOptions(t *testing.T) {
	content, _ := charmap.Windows1252.NewEncoder().String(swap(sheet, "title", "Story", "2026-03-04 09", "04/03/2026 10", "10:00", "11:00"))
	got, err := read(content, Options{
		Encoding: "cp1252",
		Fields:   stream.Fields{Title: "story", DateOrder: stream.DayFirst, Timezone: "Europe/Paris"},
	})
	if err != nil || summary(got) != both {
		t.Errorf("got %v and\n%s", err, summary(got))
	}
	if _, err := read(sheet, Options{Fields: stream.Fields{Published: "Dat"}}); err == nil || !strings.Contains(err.Error(), `named "Dat"`) {
		t.Errorf("a misspelt column gave %v", err)
	}
}

func TestABadRecordCostsNoOther(t *testing.T) {
	long := `{"body":"` + strings.Repeat("a", stream.MaxRecord+3*blockSize) + `"}`
	for content, want := range map[string]string{
		bridge[:30] + "\n" + bridge + "\n" + ferry:                 "line 1: bad JSON",
		bridge + "\n\noops\n" + ferry:                              "line 3: not a JSON object",
		bridge + "\n" + long + "\n" + ferry + "\n{}":               "line 2: the record is over the limit of 16 MiB\nin: line 4: no title",
		"[\n" + bridge + ",\n{\"title\": oops},\n" + ferry + "]":   "line 3: bad JSON",
		"[" + bridge + ",null," + ferry + "]":                      "line 1: not a JSON object",
		"[" + bridge + ",\n" + ferry + ",":                         "line 2: the file is cut short",
		`{"items":[` + bridge + "," + ferry + "]}\n{\"items\":[]}": "line 2: no title",
		swap(sheet, "\n2,", "\n3,2026-03-04,a, b,c\n2,"):           "line 4: 5 cells under 4 names",
		swap(sheet, "\n2,", "\n3,2026-03-04,\"Open\n2,"):           "line 4: a quote is never closed",
		swap(sheet, "\n2,", "\n3,soon,a,b\n2,"):                    `line 4: date "soon"`,
		swap(sheet, "\n2,", "\n3,,caf\xe9,b\n2,"):                  "line 4: the text is not UTF-8",
		sheet + "Total: 2\n":                                       "line 5: only 1 of 4 cells",
	} {
		got, err := read(content, Options{})
		if err != nil || !strings.HasPrefix(summary(got), both+"in: "+want) {
			t.Errorf("want %q, got %v and\n%.600s", want, err, summary(got))
		}
	}
}

func TestRefusals(t *testing.T) {
	whole := zipped(generate(2000, false))
	for content, want := range map[string]string{
		"date,title\n03/04/2026,a\n05/04/2026,b":               "in: line 2: date \"03/04/2026\": the day or the month could be first",
		"date,title\n03/04/2026,a\n25/04/2026,b\n04/25/2026,c": "line 3 starts with its day, and line 4 with its month",
		"when,what\n1,2": `no title or body column in "when,what"`,
		`{"what":"a"}`:   "in: line 1: no title or body",
		bridge + strings.Repeat("\nx", maxFaults+1): "in: line 2: the first of over 100000 bad records",
		"PK\x03\x04":                        "save it as CSV",
		"t\x00i\x00t\x00l\x00e\x00":         "not UTF-8",
		"<html><title>Sorry</title></html>": "HTML page",
		whole[:len(whole)-100]:              "in: the file is cut short",
	} {
		if _, err := read(content, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", content, err, want)
		}
	}
}

func TestCellsThatMeanNothing(t *testing.T) {
	got, err := read("id,title,body\n1.23457E+17,a,NULL\n1.23457E+17,b,NaN\n", Options{})
	if a := got.Articles; err != nil || len(a) != 2 || a[0].ID == a[1].ID || a[0].Body+a[1].Body != "" {
		t.Errorf("got %v and\n%s", err, summary(got))
	}
}

func TestOneColumnKeepsItsCommas(t *testing.T) {
	got, err := read("Headline\nRain, then sun\n", Options{})
	if err != nil || len(got.Articles) != 1 || got.Articles[0].Title != "Rain, then sun" {
		t.Errorf("got %v and\n%s", err, summary(got))
	}
}

func TestRelatedArticlesAreNotTheList(t *testing.T) {
	got, err := read(`{"title":"a","body":"b","stories":[{"title":"c"}]}`, Options{})
	if err != nil || len(got.Articles) != 1 || got.Articles[0].Title != "a" {
		t.Errorf("got %v and\n%s", err, summary(got))
	}
}

func TestBlocksKeepOrderAndLines(t *testing.T) {
	const count = 2000
	lines := generate(count, false)
	for content, badLine := range map[string]int{
		lines + "{}":                             count + 1,
		"[" + swap(lines, "}\n", "},\n") + "{}]": count + 1,
		generate(count, true) + "x\n":            strings.Count(generate(count, true), "\n") + 1,
	} {
		got, err := read(content, Options{})
		if err != nil || len(content) < 4*blockSize || len(got.Articles) != count || len(got.Faults) != 1 || got.Faults[0].Line != badLine {
			t.Fatalf("got %d articles, %v, %v; want a fault on line %d", len(got.Articles), got.Faults, err, badLine)
		}
		for i, a := range got.Articles {
			if a.ID != fmt.Sprint(i) || !strings.HasSuffix(a.Body, "end") {
				t.Fatalf("article %d is %+v", i, a)
			}
		}
	}
}

func TestFolder(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{
		"a.txt":       "[Wire] Bridge opens\n\nCars cross, at last.\n",
		"b.csv":       "when,what\n1,2\n",
		"c.xml":       `<rss><channel><item><title>From a feed</title></item></channel></rss>`,
		"d.txt":       "date\ttitle\n2026-03-04\tFrom a table\n",
		"sport/1":     "Summary\nOars win.",
		".git/config": "hidden",
	} {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := Read(folder, Options{})
	var found []string
	for _, a := range got.Articles {
		found = append(found, fmt.Sprint(a.Title, "|", a.Body, a.Labels))
	}
	want := []string{"[Wire] Bridge opens|Cars cross, at last.[]", "From a feed|[]", "From a table|[]", "Summary|Oars win.[sport]"}
	if err != nil || !slices.Equal(found, want) || len(got.Faults) != 1 || filepath.Base(got.Faults[0].File) != "b.csv" {
		t.Errorf("got %q, %v, %v", found, got.Faults, err)
	}
}

func TestDifferentArticlesUnderOneIDAreAllKept(t *testing.T) {
	const bridge = ",Harbour bridge reopens after repairs\n"
	for name, c := range map[string]struct {
		files    []string
		distinct int
	}{
		"rows numbered in each file": {[]string{"1" + bridge, "1,Old mill burns down\n", "1,Old mill burns down\n"}, 2},
		"named in each file":         {[]string{"a1" + bridge, "a1,Old mill burns down\n"}, 2},
		"files joined by cat":        {[]string{"1" + bridge + "1,Old mill burns down\n"}, 2},
		"an edit in another file":    {[]string{"1" + bridge, "1,Harbour bridge reopens after long repairs\n"}, 1},
		"rewritten in one file":      {[]string{"a1" + bridge + "a1,Cars cross the span again\n"}, 1},
	} {
		ids := func() (ids []string) {
			var inputs []Contents
			for _, rows := range c.files {
				contents, _ := read("id,title\n"+rows, Options{})
				inputs = append(inputs, contents)
			}
			kept, _ := FirstVersions(Join(inputs).Articles)
			for _, a := range kept {
				ids = append(ids, a.ID)
			}
			return slices.Sorted(slices.Values(ids))
		}
		forward := ids()
		slices.Reverse(c.files)
		if backward := ids(); len(forward) != c.distinct || !slices.Equal(forward, backward) {
			t.Errorf("%s: got %q, and backwards %q; want %d", name, forward, backward, c.distinct)
		}
	}
}

func TestASavedFeedMayFollowJunk(t *testing.T) {
	for _, feed := range []string{
		`{"version":"https://jsonfeed.org/version/1.1","items":[{"id":"7","title":"A","url":"https://a.example/a"}]}`,
		`<?xml version="1.0"?><rss><channel><item><title>A</title><link>https://a.example/a</link></item></channel></rss>`,
	} {
		got, err := read("Notice: undefined index\n"+feed, Options{})
		if err != nil || len(got.Articles) != 1 || got.Articles[0].ID != stream.DeriveID("a.example/a") {
			t.Errorf("%s: got %+v, %v", feed, got, err)
		}
	}
}

func TestFirstVersions(t *testing.T) {
	early, late := time.Unix(1e9, 0), time.Unix(2e9, 0)
	kept, differing := FirstVersions([]stream.Article{
		{ID: "1", Title: "edit", Published: late},
		{ID: "2", Title: "first"},
		{ID: "1", Title: "original", Published: early},
		{ID: "2", Title: "second"},
		{ID: "2", Title: "first"},
		{ID: "2", Title: "elsewhere", Desk: "sport"},
	})
	var titles []string
	for _, a := range kept {
		titles = append(titles, a.Title)
	}
	if !slices.Equal(titles, []string{"original", "first", "elsewhere"}) || !slices.Equal(differing, []string{"1", "2"}) {
		t.Errorf("kept %q; %q differed", titles, differing)
	}
}

func FuzzRead(f *testing.F) {
	for _, content := range savedForms() {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		got, _ := read(content, Options{})
		for _, a := range got.Articles {
			clean := a
			if err := clean.Clean(); err != nil || clean.ID != a.ID || clean.Title != a.Title || clean.Body != a.Body {
				t.Fatalf("%+v is not clean: %v", a, err)
			}
		}
	})
}

func TestASpreadsheetsDateAndTimeColumns(t *testing.T) {
	for _, sheet := range []string{
		"Date,Time,Title\n2026-03-14 00:00:00,09:30,A",
		"Date,Time,Title\n46095,0.395833,A",
		"Date,Time (ET),Title\n2026-03-14,05:30,A",
		"Publish Date (Europe/Berlin),Title (translated),Title\n2026-03-14 10:30,B,A",
	} {
		got, err := read(sheet, Options{})
		if err != nil || !strings.HasSuffix(summary(got), "|2026-03-14 09:30|A|\n") {
			t.Errorf("%q: got %q, %v", sheet, summary(got), err)
		}
	}
}
