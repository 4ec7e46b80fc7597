package daemon

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream"
)

// BenchmarkOneSecondHop times articles from Kafka in to their events on Kafka
// out, through a real daemon whose window holds a day of 100,000. They come at
// that rate, at random moments, so -benchtime 100x takes a minute and a half.
func BenchmarkOneSecondHop(b *testing.B) {
	const daily, meanGap = 100_000, 24 * time.Hour / 100_000
	broker := startKafka(b, map[string]int32{"news": 1, "events": 1})
	m := newMachine(b, fmt.Sprintf("hop: 1s\nkafka: {out: events, brokers: %q}\ndesks: {news: {kafka: {in: news}}}\n", strings.Join(broker.ListenAddrs(), ",")))
	writer, dice := newstest.NewWriter(1), rand.New(rand.NewPCG(1, 1))
	day := writer.Day(time.Now().Add(-24*time.Hour).UTC(), daily)
	broker.Write("news", 0, records(b, day)...)
	daemon := m.run("--article-events", "all")
	defer daemon.stop()
	url, producer := daemon.url(), broker.Client()
	out := &eventReader{client: broker.Client(kgo.ConsumeTopics("events")), filed: map[string]time.Time{}}
	out.await(b, func() bool { return time.Since(out.heartbeat) < 2*time.Second })

	// Each new article takes up the title of one of the day's.
	sent, began, cpu := map[string]time.Time{}, time.Now(), cpuSeconds(b, url)
	var reading sync.WaitGroup
	ctx, stop := context.WithCancel(b.Context())
	reading.Go(func() {
		for ctx.Err() == nil {
			out.poll(ctx, b)
		}
	})
	for b.Loop() {
		time.Sleep(time.Duration(dice.ExpFloat64() * float64(meanGap)))
		a := writer.Article(time.Now().UTC(), strings.Fields(day[dice.IntN(daily)].Title)...)
		sent[a.ID] = time.Now()
		broker.WriteWith(producer, "news", 0, records(b, []stream.Article{a})...)
	}
	stop()
	reading.Wait()
	var delays []float64
	for id, at := range sent {
		out.await(b, func() bool { return !out.filed[id].IsZero() })
		delays = append(delays, out.filed[id].Sub(at).Seconds())
	}
	slices.Sort(delays)
	b.ReportMetric(delays[len(delays)/2], "p50-s")
	b.ReportMetric(delays[len(delays)*99/100], "p99-s")
	b.ReportMetric((cpuSeconds(b, url)-cpu)/time.Since(began).Seconds(), "cores")
	b.ReportMetric(metric(b, url, "process_resident_memory_bytes")/(1<<20), "MiB")
	b.ReportMetric(0, "ns/op")
}

// An eventReader notes when it first read each article's event.
type eventReader struct {
	client    *kgo.Client
	filed     map[string]time.Time
	heartbeat time.Time // the time of the last one
}

func (r *eventReader) poll(ctx context.Context, b *testing.B) {
	for _, record := range r.client.PollFetches(ctx).Records() {
		var e struct {
			Type lineage.Type `json:"type"`
			Time time.Time    `json:"time"`
			Data struct {
				Article struct {
					ID string `json:"id"`
				} `json:"article"`
			} `json:"data"`
		}
		if err := json.Unmarshal(record.Value, &e); err != nil {
			b.Error(err)
		}
		switch id := e.Data.Article.ID; {
		case e.Type == lineage.WindowClosed:
			r.heartbeat = e.Time
		case e.Type == lineage.Filed && r.filed[id].IsZero():
			r.filed[id] = time.Now()
		}
	}
}

func (r *eventReader) await(b *testing.B, holds func() bool) {
	ctx, cancel := context.WithTimeout(b.Context(), 10*time.Minute)
	defer cancel()
	for !holds() {
		r.poll(ctx, b)
		must(b, ctx.Err())
	}
}

func cpuSeconds(b *testing.B, url string) float64 { return metric(b, url, "process_cpu_seconds_total") }

func metric(b *testing.B, url, name string) (value float64) {
	_, rest, _ := strings.Cut(get(b, url+"metrics"), "\n"+name+" ")
	_, err := fmt.Sscan(rest, &value)
	must(b, err)
	return value
}
