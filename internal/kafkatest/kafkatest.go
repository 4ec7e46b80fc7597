// Package kafkatest runs a Kafka stand-in for tests, and talks to it with a
// client other than the product's.
package kafkatest

import (
	"context"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
)

// A Broker is a cluster that lasts as long as its test.
type Broker struct {
	*kfake.Cluster
	t       testing.TB
	options []kgo.Opt
}

// Start starts a cluster. The client options say how Client reaches it.
func Start(t testing.TB, cluster []kfake.Opt, client ...kgo.Opt) *Broker {
	t.Helper()
	c, err := kfake.NewCluster(cluster...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return &Broker{c, t, client}
}

// Client returns a client that writes to the partition that a record names.
func (b *Broker) Client(options ...kgo.Opt) *kgo.Client {
	b.t.Helper()
	options = append(append(options, kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.SeedBrokers(b.ListenAddrs()...)), b.options...)
	client, err := kgo.NewClient(options...)
	if err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(client.Close)
	return client
}

// Write appends values to a partition.
func (b *Broker) Write(topic string, partition int, values ...string) {
	b.t.Helper()
	client := b.Client()
	defer client.Close()
	b.WriteWith(client, topic, partition, values...)
}

// WriteWith is Write through a client of the caller's.
func (b *Broker) WriteWith(client *kgo.Client, topic string, partition int, values ...string) {
	b.t.Helper()
	records := make([]*kgo.Record, len(values))
	for i, value := range values {
		records[i] = &kgo.Record{Topic: topic, Partition: int32(partition), Value: []byte(value)}
	}
	if err := client.ProduceSync(b.t.Context(), records...).FirstErr(); err != nil {
		b.t.Fatal(err)
	}
}

// Read returns what each of a topic's partitions holds now.
func (b *Broker) Read(topic string) [][]*kgo.Record {
	b.t.Helper()
	partitions := b.PartitionInfos(topic)
	records := make([][]*kgo.Record, len(partitions))
	client := b.Client(kgo.ConsumeTopics(topic))
	defer client.Close()
	ctx, cancel := context.WithTimeout(b.t.Context(), time.Minute)
	defer cancel()
	for _, p := range partitions {
		for int64(len(records[p.Partition])) < p.HighWatermark {
			fetches := client.PollFetches(ctx)
			if err := fetches.Err(); err != nil {
				b.t.Fatal(err)
			}
			fetches.EachRecord(func(r *kgo.Record) { records[r.Partition] = append(records[r.Partition], r) })
		}
	}
	return records
}
