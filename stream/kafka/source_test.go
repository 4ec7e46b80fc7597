package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/trackerd/trackerd/internal/kafkatest"
	"github.com/trackerd/trackerd/stream"
)

func TestResumesAndMirrorsOffsets(t *testing.T) {
	withDesk(t, 2, func(t *testing.T, d *desk) {
		d.put("news", 0, "a b")
		d.Write("news", 1, "{not json", article("c", time.Now()))
		d.run()
		d.put("news", 0, "d")
		d.run()
		d.want("a b c d")
		if want := []bool{true, true, true, false}; !slices.Equal(d.catchUp, want) {
			t.Errorf("catch-up is %v, want %v", d.catchUp, want)
		}
		if len(d.rejects) != 1 || d.rejects[0].Origin != "news/1@0" || string(d.rejects[0].Record) != "{not json" || d.rejects[0].Reason == "" {
			t.Errorf("rejects are %+v", d.rejects)
		}
		if group := d.GroupInfo("desk").Commits["news"]; group[0].Offset != 3 || group[1].Offset != 2 {
			t.Errorf("the group is at %+v", group)
		}
	})
}

func TestReadsEveryCompression(t *testing.T) {
	withDesk(t, 1, func(_ *testing.T, d *desk) {
		codecs := []kgo.CompressionCodec{kgo.NoCompression(), kgo.GzipCompression(), kgo.SnappyCompression(), kgo.Lz4Compression(), kgo.ZstdCompression()}
		for i, codec := range codecs {
			d.WriteWith(d.Client(kgo.ProducerBatchCompression(codec)), "news", 0, current(fmt.Sprint(i))[0]+strings.Repeat(" ", 5000))
		}
		d.run()
		d.want("0 1 2 3 4")
	})
}

func TestOnlyCommittedTransactionsAreRead(t *testing.T) {
	withDesk(t, 1, func(t *testing.T, d *desk) {
		one := d.Client(kgo.TransactionalID("one"), kgo.TransactionTimeout(10*time.Minute))
		other := d.Client(kgo.TransactionalID("other"))
		begin := func(c *kgo.Client, ids string) {
			if err := c.BeginTransaction(); err != nil {
				t.Fatal(err)
			}
			d.WriteWith(c, "news", 0, current(ids)...)
		}
		end := func(c *kgo.Client, commit kgo.TransactionEndTry) {
			if err := c.EndTransaction(t.Context(), commit); err != nil {
				t.Fatal(err)
			}
		}
		begin(one, "x x")
		begin(other, "a")
		end(one, kgo.TryAbort)
		end(other, kgo.TryCommit)
		begin(one, "b")
		end(one, kgo.TryCommit)
		begin(one, "x")
		d.put("news", 0, "c")
		d.run(func() {
			d.want("a b")
			end(one, kgo.TryAbort)
		})
		d.want("a b c")
		if p := d.source.Status().Partitions[0]; len(d.rejects) > 0 || p.Lag != 0 || p.Next != 10 {
			t.Errorf("rejects are %v, and progress is %+v", d.rejects, p)
		}
	})
}

func TestCompactionAndTombstonesStallNothing(t *testing.T) {
	withDesk(t, 1, func(t *testing.T, d *desk) {
		d.topics = []string{"latest"}
		if err := d.CreateTopic("latest", 1, map[string]string{"cleanup.policy": "compact"}); err != nil {
			t.Fatal(err)
		}
		client := d.Client()
		for _, ids := range []string{"a b c", "b", "c", "d"} {
			var records []*kgo.Record
			for id := range strings.FieldsSeq(ids) {
				records = append(records, &kgo.Record{Topic: "latest", Key: []byte(id), Value: []byte(current(id)[0])})
			}
			records = append(records, &kgo.Record{Topic: "latest", Key: []byte("deleted")})
			if err := client.ProduceSync(t.Context(), records...).FirstErr(); err != nil {
				t.Fatal(err)
			}
		}
		d.Compact()
		d.run()
		d.want("a b c d")
		if len(d.rejects) > 0 || d.source.Status().Partitions[0].Lag != 0 {
			t.Errorf("rejects are %v, and status is %+v", d.rejects, d.source.Status())
		}
	})
}

func TestTopicsAndPartitionsMayComeLater(t *testing.T) {
	withDesk(t, 1, func(t *testing.T, d *desk) {
		d.topics = []string{"wire", "news"}
		d.put("news", 0, "a")
		d.run(func() {
			d.want("a")
			if err := d.source.Status().Err; err == nil || !strings.Contains(err.Error(), "no such topic: wire") {
				t.Errorf("the status is %v", err)
			}
			if err := d.CreateTopic("wire", 1, nil); err != nil {
				t.Fatal(err)
			}
			d.put("wire", 0, "b")
		}, func() {
			request := kmsg.NewPtrCreatePartitionsRequest()
			request.Topics = []kmsg.CreatePartitionsRequestTopic{{Topic: "news", Count: 2}}
			if _, err := request.RequestWith(t.Context(), d.Client()); err != nil {
				t.Fatal(err)
			}
			d.put("news", 1, "c")
		})
		d.want("a b c")
		if err := d.source.Status().Err; err != nil || d.catchUp[1] {
			t.Errorf("the status is %v, and catch-up is %v", err, d.catchUp)
		}
	})
}

func TestFaultsLoseNothingAndMakeNothingLate(t *testing.T) {
	withDesk(t, 3, func(t *testing.T, d *desk) {
		for n, log := range spaced(3000, 3, time.Minute) {
			for chunk := range slices.Chunk(log, 100) {
				d.Write("news", n, chunk...)
			}
		}
		d.Fault(
			kfake.Fault{Keys: []kmsg.Key{kmsg.Metadata}, Err: kerr.LeaderNotAvailable},
			kfake.Fault{Keys: []kmsg.Key{kmsg.ListOffsets}, Partitions: []int32{2}, Err: kerr.NotLeaderForPartition},
			kfake.Fault{Keys: []kmsg.Key{kmsg.Fetch}, Partitions: []int32{1}, Err: kerr.KafkaStorageError, Count: 2},
			kfake.Fault{Keys: []kmsg.Key{kmsg.Fetch}, Partitions: []int32{0}, Err: kerr.OffsetOutOfRange},
			kfake.Fault{Keys: []kmsg.Key{kmsg.OffsetCommit}, Err: kerr.GroupAuthorizationFailed, Count: -1},
		)
		d.run(func() {})
		if len(d.articles) != 3000 || d.stamped() != nil || d.rejects != nil {
			t.Errorf("read %d articles, with %v stamped and rejects %v", len(d.articles), d.stamped(), d.rejects)
		}
	})
}

func TestOutlivesAMovedLeaderAndAnOutage(t *testing.T) {
	withDesk(t, 1, func(t *testing.T, d *desk) {
		var stopped time.Time
		d.put("news", 0, "a")
		d.run(func() {
			if err := d.MoveTopicPartition("news", 0, 1-d.LeaderFor("news", 0)); err != nil {
				t.Fatal(err)
			}
			d.put("news", 0, "b")
		}, func() {
			d.want("a b")
			d.down.Store(true)
		}, func() {
			stopped = d.now()
			d.put("news", 0, "c")
		}, func() {
			if d.source.Status().Err == nil || !d.now().Equal(stopped) {
				t.Errorf("in an outage the status is %v, and time moved by %v", d.source.Status().Err, d.now().Sub(stopped))
			}
			d.down.Store(false)
		})
		d.want("a b c")
		if d.source.Status().Err != nil || !d.clock.After(stopped) {
			t.Errorf("afterwards the status is %v, and the clock is at %v", d.source.Status().Err, d.clock)
		}
	})
}

func TestLostOffsetsAreReported(t *testing.T) {
	withDesk(t, 1, func(t *testing.T, d *desk) {
		trim := func(offset int64) {
			if err := d.DeleteRecords("news", 0, offset); err != nil {
				t.Fatal(err)
			}
		}
		d.put("news", 0, "old a")
		trim(1) // before the database's time, so no loss
		d.run()
		d.put("news", 0, "x x b")
		trim(4)
		d.run()
		d.want("a b")
		if d.source.Status().Lost != 2 || len(d.rejects) != 1 || !strings.Contains(d.rejects[0].Reason, "offsets 2 to 3") {
			t.Errorf("%d are lost, and rejects are %+v", d.source.Status().Lost, d.rejects)
		}
	})
}

func TestARecreatedTopicIsReadAgain(t *testing.T) {
	withDesk(t, 2, func(t *testing.T, d *desk) {
		d.put("news", 0, "a b c")
		d.run()
		if err := errors.Join(d.DeleteTopic("news"), d.CreateTopic("news", 1, nil)); err != nil {
			t.Fatal(err)
		}
		d.put("news", 0, "d")
		d.run()
		d.want("a b c d")
		if len(d.rejects) != 1 || !strings.Contains(d.rejects[0].Reason, "recreated") || d.source.Status().Lost != 1 {
			t.Errorf("%d are lost, and rejects are %+v", d.source.Status().Lost, d.rejects)
		}
	})
}

func TestAPartitionThatARecreatedTopicLacksIsALoss(t *testing.T) {
	withDesk(t, 2, func(t *testing.T, d *desk) {
		d.put("news", 1, "a")
		d.run()
		if err := errors.Join(d.DeleteTopic("news"), d.CreateTopic("news", 1, nil)); err != nil {
			t.Fatal(err)
		}
		d.run()
		if d.source.Status().Lost != 1 || len(d.rejects) != 1 || time.Since(d.clock) > 2*time.Second {
			t.Errorf("%d are lost, rejects are %+v, and the clock is at %v", d.source.Status().Lost, d.rejects, d.clock)
		}
	})
}

func TestOutlivesTheOneListedBroker(t *testing.T) {
	withDesk(t, 1, func(t *testing.T, d *desk) {
		d.listed = d.listed[:1]
		if err := d.MoveTopicPartition("news", 0, 0); err != nil {
			t.Fatal(err)
		}
		d.put("news", 0, "a")
		d.run(func() {
			d.dead.Store(d.listed[0])
			if err := d.MoveTopicPartition("news", 0, 1); err != nil {
				t.Fatal(err)
			}
			d.put("news", 0, "b")
		})
		d.want("a b")
	})
}

func TestARecreatedTopicThatIsAlreadyLongerIsReadAgain(t *testing.T) {
	withDesk(t, 1, func(t *testing.T, d *desk) {
		remake := func(ids string) {
			if err := errors.Join(d.DeleteTopic("news"), d.CreateTopic("news", 1, nil)); err != nil {
				t.Fatal(err)
			}
			d.put("news", 0, ids)
		}
		d.put("news", 0, "a b")
		d.run()
		remake("c d")
		d.run(func() { d.down.Store(true) }, func() {
			remake("e f g")
			d.down.Store(false)
		})
		d.run()
		d.want("a b c d e f g")
		if len(d.rejects) != 2 || !strings.Contains(d.rejects[1].Reason, "recreated") {
			t.Errorf("rejects are %+v", d.rejects)
		}
	})
}

func TestEarlierDatesSettleTheOrderOfDayAndMonth(t *testing.T) {
	withDesk(t, 1, func(t *testing.T, d *desk) {
		put := func(dates ...string) {
			for _, date := range dates {
				d.Write("news", 0, fmt.Sprintf(`{"id":%q,"title":"Dated","date":%[1]q}`, date))
			}
		}
		put("03/04/1999", "03/25/1999", "04/01/1999")
		d.run()
		put("04.02.1999", "25/04/1999", "05/04/1999")
		d.run()
		var days []string
		for _, a := range d.articles {
			days = append(days, a.Published.Format("2 Jan"))
		}
		if want := []string{"25 Mar", "1 Apr", "2 Apr", "25 Apr"}; !slices.Equal(days, want) {
			t.Errorf("read %q, want %q", days, want)
		}
		if len(d.rejects) != 2 || !strings.Contains(d.rejects[0].Reason, "date_order") || !strings.Contains(d.rejects[1].Reason, "disagree") {
			t.Errorf("rejects are %+v", d.rejects)
		}
	})
}

func TestBadRecordsAndMisspeltFieldsAreLogged(t *testing.T) {
	withDesk(t, 2, func(t *testing.T, d *desk) {
		core, logs := observer.New(zap.WarnLevel)
		d.log, d.fields = zap.New(core), stream.Fields{Title: "story", Published: "snet"}
		d.Write("news", 1, " \r", "{not json", "[]", `{"id":"a","story":"Dam bursts","sent":"1999-03-01"}`)
		d.run()
		if all := fmt.Sprint(logs.All()); logs.Len() != 2 || !strings.Contains(all, "news/1@1") || !strings.Contains(all, "[snet]") {
			t.Errorf("the log is %s", all)
		}
	})
}

func TestAFailedCommitIsNotAcknowledged(t *testing.T) {
	broker := kafkatest.Start(t, []kfake.Opt{kfake.SeedTopics(1, "news")})
	broker.Write("news", 0, current("a")...)
	source, err := New(Settings{Cluster: Cluster{Brokers: broker.ListenAddrs()}, Topics: []string{"news"}, Group: "desk", Hop: time.Second}, zap.NewNop())
	if err != nil {
		t.Fatal(err)
	}
	full := errors.New("disk full")
	err = source.Run(t.Context(), nil, time.Time{}, func(context.Context, stream.Batch) error { return full })
	if !errors.Is(err, full) || broker.GroupInfo("desk") != nil {
		t.Errorf("Run returned %v, and the group is %+v", err, broker.GroupInfo("desk"))
	}
}
