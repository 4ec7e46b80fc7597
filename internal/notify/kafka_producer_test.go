package notify

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/trackerd/trackerd/internal/kafkatest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream/kafka"
)

// numbered returns n events from 1999, of which every tenth is a heartbeat, and
// the first half are a catch-up.
func numbered(t *testing.T, n int) []store.Entry {
	t.Helper()
	events := make([]store.Entry, n)
	for i := range events {
		e := lineage.Event{ID: fmt.Sprintf("%04d", i), Source: "/desk", Desk: "news", Type: lineage.WindowClosed, Time: time.Date(1999, 1, 1, 0, 0, 0, 0, time.UTC)}
		if i%10 != 9 {
			e.Type, e.Subject = lineage.Emerged, fmt.Sprint("topic-", i%17)
		}
		var err error
		events[i], err = store.NewEntry(&e, i < n/2)
		if err != nil {
			t.Fatal(err)
		}
		events[i].Position = uint64(i + 1)
	}
	return events
}

// wantPublished checks that each partition holds, once repeats are dropped, all
// the heartbeats and the events that Java's partitioner would send it, in order.
func wantPublished(t *testing.T, broker *kafkatest.Broker, events []store.Entry) {
	t.Helper()
	partitions := broker.Read("topics")
	java := kgo.StickyKeyPartitioner(nil).ForTopic("topics")
	for n, records := range partitions {
		var got, want []string
		for _, e := range events {
			if e.Type == lineage.WindowClosed || java.Partition(&kgo.Record{Key: []byte(e.Subject)}, len(partitions)) == n {
				want = append(want, fmt.Sprint(string(e.JSON), e.CatchUp))
			}
		}
		for _, r := range records {
			var e lineage.Event
			if err := json.Unmarshal(r.Value, &e); err != nil {
				t.Fatal(err)
			}
			if e.Subject != "" && string(r.Key) != e.Subject || r.Timestamp.Year() == 1999 ||
				r.Headers[0].Key != "content-type" || !strings.HasPrefix(string(r.Headers[0].Value), "application/cloudevents+json") {
				t.Fatalf("event %s has key %q, timestamp %v and headers %q", e.ID, r.Key, r.Timestamp, r.Headers)
			}
			catchUp := len(r.Headers) > 1 && r.Headers[1].Key == "trackerd-catch-up"
			if seen := fmt.Sprint(string(r.Value), catchUp); !slices.Contains(got, seen) {
				got = append(got, seen)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("partition %d holds %v, want %v", n, got, want)
		}
	}
}

func producerFor(t *testing.T, broker *kafkatest.Broker) *producer {
	t.Helper()
	client, err := kafka.Cluster{Brokers: broker.ListenAddrs()}.Client("topics")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Disconnect)
	return &producer{client: client, topic: "topics"}
}

func TestPublishFitsATopicsLimitAndAsksAllReplicas(t *testing.T) {
	broker := kafkatest.Start(t, nil)
	if err := broker.CreateTopic("topics", 5, map[string]string{"max.message.bytes": "2000"}); err != nil {
		t.Fatal(err)
	}
	careless := broker.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Observe: true, Count: -1, When: func(r kmsg.Request) bool {
		return r.(*kmsg.ProduceRequest).Acks != -1
	}})
	events := numbered(t, 200)
	if err := producerFor(t, broker).publish(t.Context(), events); err != nil || careless.Hits() > 0 {
		t.Fatalf("the error is %v, and %d writes did not wait for all replicas", err, careless.Hits())
	}
	wantPublished(t, broker, events)
}

func TestAMissingTopicIsCreatedOnlyIfTheBrokerAllows(t *testing.T) {
	events := numbered(t, 20)
	err := producerFor(t, kafkatest.Start(t, nil)).publish(t.Context(), events)
	if err == nil || !strings.Contains(err.Error(), "no such topic: topics") {
		t.Errorf("the error is %v", err)
	}
	broker := kafkatest.Start(t, []kfake.Opt{kfake.AllowAutoTopicCreation()})
	if err := producerFor(t, broker).publish(t.Context(), events); err != nil {
		t.Fatal(err)
	}
	wantPublished(t, broker, events)
}

func TestAFailingPartitionMakesNoRepeatsInTheOthers(t *testing.T) {
	broker := kafkatest.Start(t, []kfake.Opt{kfake.SeedTopics(3, "topics")})
	const failures = 3
	broker.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Partitions: []int32{1}, Err: kerr.NotEnoughReplicas, Count: failures})
	p, events := producerFor(t, broker), numbered(t, 20*(failures+1))
	for attempt := range failures + 1 {
		// The log grows meanwhile.
		if err := p.publish(t.Context(), events[:20*(attempt+1)]); (err != nil) != (attempt < failures) {
			t.Fatalf("attempt %d gave the error %v", attempt, err)
		}
	}
	wantPublished(t, broker, events)
	const heartbeats = 8
	if got, want := len(slices.Concat(broker.Read("topics")...)), len(events)+2*heartbeats; got != want {
		t.Errorf("the topic holds %d records, want %d", got, want)
	}
}

func TestOutputOutlivesTheOneListedBroker(t *testing.T) {
	broker := kafkatest.Start(t, []kfake.Opt{kfake.NumBrokers(2), kfake.SeedTopics(2, "topics")})
	client, err := kafka.Cluster{Brokers: broker.ListenAddrs()[:1]}.Client("topics")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Disconnect)
	p, events := &producer{client: client, topic: "topics"}, numbered(t, 40)
	if err := errors.Join(p.publish(t.Context(), events[:20]), broker.RemoveNode(0)); err != nil {
		t.Fatal(err)
	}
	client.Disconnect() // as after any failure
	if err := p.publish(t.Context(), events[20:]); err != nil {
		t.Fatal(err)
	}
	wantPublished(t, broker, events)
}
