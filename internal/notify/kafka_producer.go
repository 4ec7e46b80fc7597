package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/metadata"
	"golang.org/x/sync/errgroup"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream/kafka"
)

// A producer writes events to one Kafka topic.
type producer struct {
	client *kafka.Client
	topic  string

	// written is the log position that each partition has acknowledged, while
	// some other fails.
	written []uint64
}

// publish returns once every replica has the events. Each partition gets its
// share in order. After an error, call it again from the same event: a partition
// is sent only what it has not acknowledged.
func (p *producer) publish(ctx context.Context, events []store.Entry) error {
	partitions, err := p.partitions(ctx)
	if err != nil {
		return err
	}
	if len(p.written) != len(partitions) {
		p.written = make([]uint64, len(partitions)) // keys now lead to other partitions
	}
	shares := make([][]store.Entry, len(partitions))
	for _, e := range events {
		to := partitions
		if e.Type != lineage.WindowClosed {
			to = []int{kafkago.Murmur2Balancer{}.Balance(kafkago.Message{Key: keyOf(e)}, partitions...)}
		}
		for _, i := range to {
			if e.Position > p.written[i] {
				shares[i] = append(shares[i], e)
			}
		}
	}
	var writes errgroup.Group
	for i, share := range shares {
		writes.Go(func() error { return p.write(ctx, i, share) })
	}
	if err := writes.Wait(); err != nil {
		return err
	}
	p.written = nil
	return nil
}

// partitions returns the topic's partition numbers. As Java's producer does, it
// lets a broker that creates topics on demand do so.
func (p *producer) partitions(ctx context.Context) ([]int, error) {
	ctx, cancel := context.WithTimeout(ctx, p.client.Timeout)
	defer cancel()
	reply, err := p.client.Transport.RoundTrip(ctx, p.client.Addr, &metadata.Request{TopicNames: []string{p.topic}, AllowAutoTopicCreation: true})
	if err != nil {
		return nil, err
	}
	topic := reply.(*metadata.Response).Topics[0]
	switch code := kafkago.Error(topic.ErrorCode); {
	case code == kafkago.UnknownTopicOrPartition || code == 0 && len(topic.Partitions) == 0:
		return nil, fmt.Errorf("no such topic: %s: create it, or correct its name", p.topic)
	case code != 0:
		return nil, fmt.Errorf("topic %s: %w", p.topic, code)
	}
	numbers := make([]int, len(topic.Partitions))
	for i := range numbers {
		numbers[i] = i
	}
	return numbers, nil
}

// write sends the events as one batch, or in halves if the topic's limit is lower.
func (p *producer) write(ctx context.Context, partition int, events []store.Entry) error {
	if len(events) == 0 {
		return nil
	}
	records := make([]kafkago.Record, len(events))
	for i, e := range events {
		records[i] = kafkaRecord(e)
	}
	reply, err := p.client.Produce(ctx, &kafkago.ProduceRequest{
		Topic: p.topic, Partition: partition, RequiredAcks: kafkago.RequireAll, Records: kafkago.NewRecordReader(records...),
	})
	if err == nil {
		err = reply.Error
	}
	if errors.Is(err, kafkago.MessageSizeTooLarge) && len(events) > 1 {
		for half := range slices.Chunk(events, (len(events)+1)/2) {
			if err := p.write(ctx, partition, half); err != nil {
				return err
			}
		}
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s/%d: %w", p.topic, partition, err)
	}
	p.written[partition] = events[len(events)-1].Position
	return nil
}

// keyOf keeps together the events of one topic, and those of one article, whose topic may change.
func keyOf(e store.Entry) []byte { return []byte(cmp.Or(e.Article, e.Subject, e.Desk)) }

// kafkaRecord follows the structured mode of CloudEvents' Kafka binding.
func kafkaRecord(e store.Entry) kafkago.Record {
	headers := []kafkago.Header{{Key: "content-type", Value: []byte("application/cloudevents+json; charset=UTF-8")}}
	if e.CatchUp {
		headers = append(headers, kafkago.Header{Key: "trackerd-catch-up", Value: []byte("true")})
	}
	return kafkago.Record{
		Time:    time.Now(), // retention would delete a backlog's events at once if they carried their own
		Key:     kafkago.NewBytes(keyOf(e)),
		Value:   kafkago.NewBytes(e.JSON),
		Headers: headers,
	}
}
