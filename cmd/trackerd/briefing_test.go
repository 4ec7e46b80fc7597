package main

import (
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/window"
)

func TestTheBriefingIsMarkdownInWhichFeedsStayText(t *testing.T) {
	path := storetest.Path(t)
	db, closeDB := storetest.Open(t, path)
	script := storetest.NewScript(t, db, "news", time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC))
	strike := script.Story("strike", "dock").Report("Dockers strike", 5).Raise(lineage.Emerged)
	flood := script.Story("flood", "flood").Report("River floods", 4).Raise(lineage.Emerged)
	script.Thread("ports", "docks_and_ferries", strike)
	script.Close(2)
	strike.Report("Pickets grow", 5)
	flood.Raise(lineage.Faded).Gone = true
	script.Story("odd", "odd").Report("![x](y) <b>\x1b[2J", 3, func(it *window.Item) { it.URL = "" }).Raise(lineage.Emerged)
	script.Close(1)
	closeDB()

	const want = `# Briefing

From 2026-03-10 02:00Z to 2026-03-10 03:00Z, UTC.

## Broke

- **!\[x\](y) \<b\>\[2J** (3 publishers; first in Outlet1 at 2026-03-10 02:30Z)

## Developed

- **docks\_and\_ferries**
  - [Dockers strike](<https://outlet1.example/1>) (10 publishers; 5 new articles)

## Ended

- [River floods](<https://outlet1.example/6>) (4 publishers; first in Outlet1 at 2026-03-10 00:30Z)
`
	for _, since := range []string{"1h", "60 min", "2026-03-10 02:00", "2026-03-10T03:00:00+01:00"} {
		var out strings.Builder
		root := newRootCommand()
		root.SetOut(&out)
		root.SetArgs([]string{"briefing", "--db", path, "--since", since})
		if err := root.ExecuteContext(t.Context()); err != nil || out.String() != want {
			t.Errorf("--since %s: %v\n%s", since, err, &out)
		}
	}
}
