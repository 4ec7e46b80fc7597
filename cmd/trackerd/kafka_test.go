package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/trackerd/trackerd/internal/kafkatest"
)

// A kafkaTrial runs the binary on eventfulNews, from the topic news to topics.
type kafkaTrial struct {
	*kafkatest.Broker
	t       *testing.T
	db      string
	records []string
	want    []string // a replay's events, up to the last record
}

func newKafkaTrial(t *testing.T) *kafkaTrial {
	t.Helper()
	records := eventfulNews()
	return &kafkaTrial{
		Broker: kafkatest.Start(t, []kfake.Opt{kfake.SeedTopics(3, "news"), kfake.SeedTopics(1, "topics")}),
		t:      t, db: filepath.Join(t.TempDir(), "kafka.db"), records: records,
		want: replayed(t, records, "--until", "2024-05-07T23:00:00Z"),
	}
}

// dealt returns a partition's share of the records, after a bad one.
func dealt(records []string, partition int) []string {
	values := []string{"{not json"}
	for i := partition; i < len(records); i += 3 {
		values = append(values, records[i])
	}
	return values
}

// runUntil runs the daemon until wait returns, and then kills it.
func (k *kafkaTrial) runUntil(wait func(context.Context) error) {
	k.t.Helper()
	ctx, kill := context.WithTimeout(k.t.Context(), 2*time.Minute)
	defer kill()
	daemon := exec.CommandContext(ctx, "trackerd", append([]string{
		"run", "--db", k.db, "--listen", "127.0.0.1:0",
		"--kafka-brokers", k.ListenAddrs()[0], "--kafka-in", "news", "--kafka-out", "topics",
	}, eventfulFlags...)...)
	daemon.Stderr = k.t.Output()
	if err := daemon.Start(); err != nil {
		k.t.Fatal(err)
	}
	err := wait(ctx)
	kill()
	_ = daemon.Wait() // it reports the kill
	if err != nil {
		k.t.Fatal(err)
	}
}

// finish runs the daemon until read gives as many events as a replay, and compares them.
func (k *kafkaTrial) finish(rejects int, read func() []string) {
	k.t.Helper()
	var got []string
	k.runUntil(func(ctx context.Context) error {
		for tick := time.Tick(100 * time.Millisecond); len(got) < len(k.want) && ctx.Err() == nil; <-tick {
			seen := map[string]bool{"": true}
			got = slices.DeleteFunc(read(), func(event string) bool {
				repeat := seen[event]
				seen[event] = true
				return repeat
			})
		}
		return ctx.Err()
	})
	if !slices.Equal(got, k.want) {
		k.t.Errorf("Kafka holds\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(k.want, "\n"))
	}
	for what, want := range map[string]int{"articles": len(k.records), "rejects": rejects} {
		out, err := exec.CommandContext(k.t.Context(), "trackerd", "export", what, "--db", k.db).Output()
		if got := strings.Count(string(out), "\n"); err != nil || got != want {
			k.t.Errorf("%d %s are stored, want %d (%v)", got, what, want, err)
		}
	}
}

func TestKafkaFaultsAndKillsLoseNothing(t *testing.T) {
	t.Parallel()
	k := newKafkaTrial(t)
	const kills = 6
	fetch, produce := []kmsg.Key{kmsg.Fetch}, []kmsg.Key{kmsg.Produce}
	for n := range kills {
		for partition := range 3 {
			k.Write("news", partition, dealt(k.records[n*len(k.records)/kills:(n+1)*len(k.records)/kills], partition)...)
		}
		k.ShufflePartitionLeaders()
		k.Fault(kfake.Fault{Keys: fetch, Partitions: []int32{int32(n % 3)}, Err: kerr.NotLeaderForPartition})
		// Every other kill follows a write that was stored, but reported as failed.
		moment := kfake.Fault{Keys: produce, Err: kerr.RequestTimedOut}
		if n%2 == 1 {
			moment = kfake.Fault{Keys: fetch, Observe: true, Count: 2 * n}
		}
		hits := k.Fault(moment)
		k.runUntil(func(ctx context.Context) error { return hits.Wait(ctx, max(moment.Count, 1)) })
	}
	k.Fault(kfake.Fault{Keys: produce, Err: kerr.NotEnoughReplicas})
	k.finish(3*kills, func() (events []string) {
		for _, r := range k.Read("topics")[0] {
			events = append(events, string(r.Value))
		}
		return events
	})
}

func TestKafkaWithKcat(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("kcat"); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	k := newKafkaTrial(t)
	kcat := func(input []string, args ...string) []string {
		cmd := exec.CommandContext(t.Context(), "kcat", append(args, "-q", "-b", k.ListenAddrs()[0])...)
		cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(input, "\n")), t.Output()
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(string(out), "\n")
	}
	for partition, codec := range []string{"none", "gzip", "snappy"} {
		kcat(dealt(k.records, partition), "-P", "-t", "news", "-p", strconv.Itoa(partition), "-z", codec)
	}
	k.finish(3, func() []string { return kcat(nil, "-C", "-e", "-t", "topics") })
}
