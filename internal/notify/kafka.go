package notify

import (
	"context"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream/kafka"
)

// Kafka sends every event in the log to a topic, at least once and in order.
type Kafka struct {
	producer
	db  *store.Store
	log *zap.Logger
}

// NewKafka joins the event log, at its start the first time. It does not connect.
func NewKafka(db *store.Store, cluster kafka.Cluster, topic string, log *zap.Logger) (*Kafka, error) {
	client, err := cluster.Client(topic)
	if err != nil {
		return nil, err
	}
	if err := db.Join(store.Sink{Name: store.KafkaSink, Kind: store.KafkaSink, Target: topic}, true); err != nil {
		return nil, err
	}
	return &Kafka{producer{client: client, topic: topic}, db, log}, nil
}

// Run sends events until ctx ends.
func (k *Kafka) Run(ctx context.Context) {
	defer k.client.Disconnect()
	pump(ctx, k.db, store.KafkaSink, k.log, k.deliver)
}

func (k *Kafka) deliver(ctx context.Context, entries []store.Entry) (progress, error) {
	if err := k.publish(ctx, entries); err != nil {
		k.client.Disconnect()
		return progress{}, kafka.Explain(err)
	}
	return progress{done: len(entries), sent: len(entries)}, nil
}
