package terms

import (
	"strings"
	"testing"

	"github.com/trackerd/trackerd/stream"
)

func groupsOf(mentions []Mention) (groups []int) {
	for _, m := range mentions {
		groups = append(groups, m.Group)
	}
	return groups
}

func TestRelevanceFollowsWhereAndHowOftenANameStands(t *testing.T) {
	filler := strings.Repeat("and the talks went on for long, ", 6)
	for name, c := range map[string]struct {
		title, body string
		from, to    float64
	}{
		"opening the title":         {"Target cuts its prices", filler, 0.9, 0.9},
		"under two of its names":    {"Target Corp cuts its prices", filler, 0.9, 0.9},
		"ending the title":          {"Prices are cut again at Target", filler, 0.75, 0.8},
		"in the title and the body": {"Target cuts its prices", "Shares in Target rose.", 0.94, 1},
		"opening the body":          {"A retailer cuts its prices", "Target said so on Monday.", 0.5, 0.6},
		"in passing":                {"A pub is hit by a car", filler + "near a Target store.", 0.1, 0.3},
		"all through a long text":   {"A year in retail", strings.Repeat(filler+"as at Target, ", 10), 0.5, 0.9},
		"with no title":             {"", "Prices fall at Target, " + filler, 0.8, 0.9},
		"likely a plain word":       {"Jets Strike Targets in the Hills", "The targets were depots.", 0.1, 0.3},
		"mostly a plain word":       {"Growth Falls Short of Target", filler, 0.1, 0.3},
		"a name by its body":        {"Thieves Flock to Target", "Target is closing stores.", 0.85, 1},
		"a name beside the word":    {"Profit falls at Target", "It has missed its target.", 0.75, 0.9},
	} {
		texts := newReader().Read([]*stream.Article{{Lang: "en", Title: c.title, Body: c.body}, {Lang: "en", Body: "The bank has met its target."}})
		var usage Capitals
		usage.Add(texts[1])
		got := NewNames([][]string{{"Target", "Target Corp"}}).In(texts[0], &usage)
		if len(got) != 1 || got[0].Relevance < c.from-1e-9 || got[0].Relevance > c.to+1e-9 {
			t.Errorf("%s: got %v, want %v to %v", name, got, c.from, c.to)
		}
	}
}
