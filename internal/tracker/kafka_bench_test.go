package tracker_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/trackerd/trackerd/internal/kafkatest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/stream/kafka"
	"github.com/trackerd/trackerd/window"
)

// BenchmarkKafkaIntake reads RSS-sized records from three partitions, over
// loopback, into a new database. They lie within one hop, so no window closes.
func BenchmarkKafkaIntake(b *testing.B) {
	const articles, partitions = 200_000, 3
	random := rand.New(rand.NewPCG(1, 1))
	zipf := rand.NewZipf(random, 1.1, 2, 50_000)
	text := func(words int) string {
		var s strings.Builder
		for range words {
			fmt.Fprintf(&s, " word%d", zipf.Uint64())
		}
		return s.String()[1:]
	}
	broker := kafkatest.Start(b, []kfake.Opt{kfake.NumBrokers(1), kfake.SeedTopics(partitions, "news")})
	start, logs, size := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC), make([][]string, partitions), 0
	for i := range articles {
		// With no id, one is derived, and they reach the index in random order.
		record := fmt.Sprintf(`{"published":%q,"title":%q,"body":%q,"url":"https://outlet%d.example/news/%d"}`,
			start.Add(time.Duration(i)*time.Millisecond).Format(time.RFC3339), text(10), text(40), i%50, i)
		logs[i%partitions], size = append(logs[i%partitions], record), size+len(record)
	}
	for n, log := range logs {
		broker.Write("news", n, log...)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		if err := intake(b, kafka.Cluster{Brokers: broker.ListenAddrs()}, articles); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*articles)/b.Elapsed().Seconds(), "articles/s")
}

func intake(b *testing.B, cluster kafka.Cluster, articles uint64) (err error) {
	db, err := store.Open(filepath.Join(b.TempDir(), "news.db"), store.Write)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	settings := lineage.Settings{Desk: "news", Window: window.Defaults()}
	t, err := tracker.New(db, zap.NewNop(), tracker.Desk{Settings: settings})
	if err != nil {
		return err
	}
	source, err := kafka.New(kafka.Settings{Cluster: cluster, Topics: []string{"news"}, Group: "bench", Window: settings.Window.Length, Hop: settings.Window.Hop}, zap.NewNop())
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(b.Context())
	defer stop()
	var parts errgroup.Group
	parts.Go(func() error { defer stop(); return t.Run(ctx) })
	parts.Go(func() error {
		return source.Run(ctx, nil, time.Time{}, func(ctx context.Context, batch stream.Batch) error {
			err := t.Deliver(ctx, batch)
			if t.Status().Accepted == articles {
				stop()
			}
			return err
		})
	})
	return parts.Wait()
}
