package main

import (
	"context"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/remote"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
)

func TestTopicsOnAFileAndThroughTheDaemon(t *testing.T) {
	path := storetest.Path(t)
	db, closeDB := storetest.Open(t, path)
	script := storetest.NewScript(t, db, "news", time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC))
	strike := script.Story("strike", "dock", "walkout").Report("Dockers \x1b[2Jstrike", 5).Raise(lineage.Emerged)
	ferry := script.Story("ferry", "ferry", "halt").Report("Ferries halt", 2)
	script.Thread("ports", "docks, ferries", strike, ferry)
	script.Close(1)
	ferry.Join(strike.Shift("dock", "talks").Report("Talks resume", 1))
	script.Close(1)

	check := func(t *testing.T) {
		for args, pattern := range map[string]string{
			"":                                  `(?m)Topics: 1\.\n(.*\n)+^strike +6 +8 +1.h +dock, talks +\[new\] Dockers \[2Jstrike$`,
			"--at 2026-03-10T01:59Z":            `(?s)01:00Z.*\nstrike .*\nferry `,
			"--at 2026-03-09":                   `no window had closed by then; the first ended at 2026-03-10T01:00:00Z`,
			"--desk sport":                      `no such desk; the database has news`,
			"nothing":                           `Topics: 0\.\n$`,
			"resume --json":                     `^\{.*"id":"strike".*\}\n$`,
			"show ferry --limit 1":              `(?s)Topic +strike.*Absorbed +ferry.*Thread +ports: docks.*▇.*emerged +the script says so.*talks +walkout.*absorbed +ferry.*Talks resume\nand 7 older`,
			"show ferry --at 1773104400":        `Topic +ferry`,
			"--threads --at 2026-03-10T01:00Z":  `(?m)Threads: 1\.\n(.*\n)+^ports +2 +7 +30.min +docks, ferries +Dockers \[2Jstrike$`,
			"show ports --at 2026-03-10T01:00Z": `(?s)^docks, ferries\n.*Stories +2 since.*\n2026-03-10 00:30Z +strike +5 +5 +Dockers.*\n.* ferry +2 +2 +Ferries halt\n$`,
			"show ports --json":                 `^\{"thread":\{"id":"ports".*"stories":\[\{"id":"strike".*"first":\{"id":"news1"`,
			"show lost":                         `"lost": there is no such topic`,
			"show":                              `give one topic's id`,
		} {
			var out strings.Builder
			root := newRootCommand()
			root.SetOut(&out)
			root.SetArgs(append(strings.Fields("topics "+args), "--db", path))
			if err := root.ExecuteContext(t.Context()); err != nil {
				out.WriteString(err.Error())
			}
			if !regexp.MustCompile(pattern).MatchString(out.String()) {
				t.Errorf("topics %s printed:\n%s", args, &out)
			}
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	var daemon sync.WaitGroup
	daemon.Go(func() {
		if err := remote.Serve(ctx, db, path, tasks()...); err != nil {
			t.Error(err)
		}
	})
	for _, err := os.Stat(path + ".daemon"); err != nil && !t.Failed(); _, err = os.Stat(path + ".daemon") {
		runtime.Gosched()
	}
	t.Run("daemon", check)
	cancel()
	daemon.Wait()
	closeDB()
	t.Run("file", check)
}
