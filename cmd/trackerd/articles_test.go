package main

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/trackerd/trackerd/internal/kafkatest"
	"github.com/trackerd/trackerd/lineage"
)

func TestArticleEventsGoToTheirOwnKafkaTopicAcrossAKill(t *testing.T) {
	t.Parallel()
	flags := []string{"--method", "stories", "--article-events", "all"}
	records := eventfulNews()[:1000]
	events := replayed(t, records, append(flags, "--until", "2024-05-06T09:00:00Z")...)
	want := map[string][]string{}
	for _, line := range events {
		if strings.Contains(line, string(lineage.Filed)) || strings.Contains(line, string(lineage.WindowClosed)) {
			want["filed"] = append(want["filed"], line)
		}
		if !strings.Contains(line, string(lineage.Filed)) {
			want["topics"] = append(want["topics"], line)
		}
	}

	broker, db := kafkatest.Start(t, []kfake.Opt{kfake.SeedTopics(1, "news", "topics", "filed")}), filepath.Join(t.TempDir(), "kafka.db")
	// read returns a topic's events without their repeats.
	read := func(topic string) (lines []string) {
		seen := map[string]bool{}
		for _, r := range broker.Read(topic)[0] {
			var e lineage.Event
			if err := json.Unmarshal(r.Value, &e); err != nil || e.Type == lineage.Filed && string(r.Key) != e.Data.Article.ID {
				t.Fatalf("the key %s has %s (%v)", r.Key, r.Value, err)
			}
			if !seen[e.ID] {
				seen[e.ID], lines = true, append(lines, string(r.Value))
			}
		}
		return lines
	}
	runUntil := func(done func() bool) {
		ctx, kill := context.WithTimeout(t.Context(), 2*time.Minute)
		defer kill()
		daemon := exec.CommandContext(ctx, "trackerd", slices.Concat([]string{
			"run", "--db", db, "--listen", "127.0.0.1:0", "--kafka-brokers", broker.ListenAddrs()[0],
			"--kafka-in", "news", "--kafka-out", "topics", "--kafka-articles-out", "filed",
		}, eventfulFlags, flags)...)
		daemon.Stderr = t.Output()
		if err := daemon.Start(); err != nil {
			t.Fatal(err)
		}
		for tick := time.Tick(100 * time.Millisecond); !done() && ctx.Err() == nil; {
			<-tick
		}
		kill()
		_ = daemon.Wait() // it reports the kill
	}
	broker.Write("news", 0, records[:500]...)
	runUntil(func() bool { return len(read("filed")) > 100 })
	broker.Write("news", 0, records[500:]...)
	runUntil(func() bool {
		return len(read("filed")) >= len(want["filed"]) && len(read("topics")) >= len(want["topics"])
	})
	for topic, want := range want {
		if got := read(topic); len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
			t.Errorf("%s holds %d events, which do not begin with the %d of a replay", topic, len(got), len(want))
		}
	}
}
