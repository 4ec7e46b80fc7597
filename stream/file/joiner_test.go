package file

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trackerd/trackerd/stream"
)

// awkwardFolder has files that number their rows alike, one whose first blocks
// leave the order of its dates open, and one that turns out to be cut short.
func awkwardFolder(t *testing.T) string {
	rows := func(word, date string, n int) string {
		var s strings.Builder
		for i := range n {
			fmt.Fprintf(&s, `{"id":"%s%d","date":%q,"title":"%s %s %d"}`+"\n", word, i, date, word, strings.Repeat("long ", 20), i)
		}
		return s.String()
	}
	cut := zipped(rows("lost", "2026-03-01", 9000))
	folder := t.TempDir()
	for name, content := range map[string]string{
		"a.csv": sheet, "b.jsonl": bridge + "\nnot JSON\n" + `{"id":"2","date":"2026-03-02","title":"Another thing"}`,
		"c.jsonl": rows("open", "03/04/2026", 5000) + rows("plain", "25/04/2026", 5000), "d.jsonl.gz": cut[:len(cut)-100],
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestAJoinerIsGivenWhatWouldBeReturned(t *testing.T) {
	folder, joiner := awkwardFolder(t), NewJoiner()
	want, err := Read(folder, Options{})
	if err != nil || len(want.Articles) != 10_004 || len(want.Faults) != 2 {
		t.Fatalf("%d articles, %v, %v", len(want.Articles), want.Faults, err)
	}
	got, err := Read(folder, Options{Take: joiner.Add})
	if err != nil || len(got.Articles) > 0 {
		t.Fatalf("%d articles were kept, %v", len(got.Articles), err)
	}
	for a, err := range joiner.Articles() {
		if err != nil {
			t.Fatal(err)
		}
		got.Articles = append(got.Articles, *a)
	}
	lines := func(c Contents) []string { return slices.Sorted(strings.Lines(summary(c))) }
	if !slices.Equal(lines(got), lines(want)) {
		t.Error("the articles or the faults differ")
	}
}

func TestTheErrorOfTakeEndsTheReading(t *testing.T) {
	folder, full := awkwardFolder(t), errors.New("no room")
	for _, path := range []string{folder, filepath.Join(folder, "c.jsonl")} {
		taken := 0
		_, err := Read(path, Options{Take: func(string, *stream.Article) error { taken++; return full }})
		if err == nil || err.Error() != full.Error() || taken != 1 {
			t.Errorf("%s: got %v after %d articles", path, err, taken)
		}
	}
}
