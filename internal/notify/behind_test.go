package notify

import (
	"net/http"
	"slices"
	"testing"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/stream/kafka"
)

func TestAHookIsBehindByOnlyWhatItWouldBeSent(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.answerWith(status(http.StatusBadGateway))
		r.set(Hook{URL: "https://pager.example/"})
		events := stories(pageSize + 10)
		for i := range events {
			if i%100 != 0 {
				events[i].Type = lineage.WindowClosed
			}
		}
		r.raise(events...)
		commit(r, r.db, true, story("old"))
		if behind := must(r.hooks.Sinks())[0].Behind; behind != 6 {
			r.Errorf("it is behind by %d", behind)
		}
	})
}

func TestAKafkaOutputIsBehindByOnlyItsOwnEvents(t *testing.T) {
	withFixture(t, func(r *fixture) {
		events := stories(10)
		events[0].Type = lineage.WindowClosed
		for i := 3; i < len(events); i++ {
			events[i].Type, events[i].Data.Filing = lineage.Filed, &lineage.Filing{}
		}
		r.raise(events...)
		for topics, want := range map[KafkaTopics][]uint64{
			{Events: "topics"}:                       {10},
			{Articles: "articles"}:                   {8},
			{Events: "topics", Articles: "articles"}: {3, 8},
		} {
			must(NewKafka(r.db, kafka.Cluster{Brokers: []string{"127.0.0.1:0"}}, topics, zap.NewNop())) // it does not connect
			var got []uint64
			for _, sink := range must(r.hooks.Sinks()) {
				got = append(got, sink.Behind)
			}
			if !slices.Equal(got, want) {
				r.Errorf("with %+v they are behind by %d, not %d", topics, got, want)
			}
		}
	})
}
