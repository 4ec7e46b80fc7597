package notify

import (
	"context"
	"slices"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream/kafka"
)

// articlesSink names the Kafka output of articles' events, if they have their own.
const articlesSink = store.KafkaSink + "-articles"

// KafkaTopics say where events go. Either may be empty.
type KafkaTopics struct {
	Events   string
	Articles string // takes articles' events away from the other, and gets the heartbeats too
}

// isForKafkaSink reports whether the named output sends a type of event, when
// articles' events have a topic of their own.
func isForKafkaSink(t lineage.Type, name string) bool {
	if name == articlesSink {
		return t == lineage.Filed || t == lineage.WindowClosed
	}
	return t != lineage.Filed
}

// Kafka sends its share of the log to a topic, at least once and in order.
type Kafka struct {
	producer
	name  string
	takes func(lineage.Type) bool
	db    *store.Store
	log   *zap.Logger
}

// NewKafka returns an output for each of the topics, so that one which is down
// does not delay the other. Each joins the event log, at its start the first
// time, and one that has no topic leaves it. They do not connect.
func NewKafka(db *store.Store, cluster kafka.Cluster, topics KafkaTopics, log *zap.Logger) (outputs []*Kafka, err error) {
	all := []*Kafka{{
		name: store.KafkaSink, producer: producer{topic: topics.Events},
		takes: func(t lineage.Type) bool { return topics.Articles == "" || isForKafkaSink(t, store.KafkaSink) },
	}, {
		name: articlesSink, producer: producer{topic: topics.Articles},
		takes: func(t lineage.Type) bool { return isForKafkaSink(t, articlesSink) },
	}}
	for _, k := range all {
		if k.topic == "" {
			if err := db.Retire(k.name); err != nil {
				return nil, err
			}
			continue
		}
		k.db, k.log = db, log
		k.client, err = cluster.Client(k.topic)
		if err != nil {
			return nil, err
		}
		if err := db.Join(store.Sink{Name: k.name, Kind: store.KafkaSink, Target: k.topic}, true); err != nil {
			return nil, err
		}
		outputs = append(outputs, k)
	}
	return outputs, nil
}

// Run sends events until ctx ends.
func (k *Kafka) Run(ctx context.Context) {
	defer k.client.Disconnect()
	followLog(ctx, k.db, k.name, k.log, k.deliver)
}

func (k *Kafka) deliver(ctx context.Context, entries []store.Entry) (progress, error) {
	share := slices.DeleteFunc(slices.Clone(entries), func(e store.Entry) bool { return !k.takes(e.Type) })
	if err := k.publish(ctx, share); err != nil {
		k.client.Disconnect()
		return progress{}, kafka.Explain(err)
	}
	return progress{done: len(entries), sent: len(share)}, nil
}
