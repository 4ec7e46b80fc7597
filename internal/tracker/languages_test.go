package tracker

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
)

func TestCounterpartsAreTheSameAfterARestart(t *testing.T) {
	articles := newstest.Languages(start, 16, "en", "pl", "ru")
	want := replayed(t, articles, ReplayOptions{})
	db, _ := storetest.Open(t, storetest.Path(t))
	for until := time.Hour; until < 16*time.Hour; until += time.Hour {
		replayed(t, articles, ReplayOptions{Store: db, Until: at(until)})
	}
	wantSame(t, replayed(t, articles, ReplayOptions{Store: db}), want)
	if !strings.Contains(want, `"counterparts"`) {
		t.Error("no story had counterparts")
	}
}

func TestALanguageHasTheSameEventsBesideOthers(t *testing.T) {
	polish := func(articles []stream.Article) string {
		var lines []string
		for line := range strings.Lines(replayed(t, articles, ReplayOptions{Until: at(30 * time.Hour)})) {
			var e lineage.Event
			must(0, json.Unmarshal([]byte(line), &e))
			if e.Data.Report != nil && e.Data.Lang == "pl" {
				lines = append(lines, fmt.Sprintln(e.Time, e.Type, e.Subject, e.Data.Headline, e.Data.Why))
			}
		}
		slices.Sort(lines)
		return strings.Join(lines, "")
	}
	articles := newstest.Languages(start, 30, "en", "pl", "ru", "de")
	together := polish(articles)
	alone := polish(slices.DeleteFunc(articles, func(a stream.Article) bool { return a.Lang != "pl" }))
	if together != alone || !strings.Contains(alone, string(lineage.Emerged)) {
		t.Errorf("beside others it has\n%s\nand alone\n%s", together, alone)
	}
}

// BenchmarkLanguages shows what counterparts cost: a week of the same articles,
// as one language and as three.
func BenchmarkLanguages(b *testing.B) {
	for _, codes := range [][]string{{"en", "en", "en"}, {"en", "pl", "ru"}} {
		articles := newstest.Languages(start, 7*24, codes...)
		b.Run(strings.Join(codes, ","), func(b *testing.B) {
			for b.Loop() {
				must(0, Replay(b.Context(), newstest.Each(articles), ReplayOptions{Settings: hourly, Events: io.Discard}))
			}
		})
	}
}
