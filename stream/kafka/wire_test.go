package kafka

import (
	"encoding/binary"
	"hash/crc32"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// A rawBatch is one that a real broker may hold, and that kfake never makes.
type rawBatch struct {
	last  int64 // offset
	bytes []byte
}

// encodeBatch fills in the header, and gives the batch its first few records.
func encodeBatch(b kmsg.RecordBatch, values ...string) rawBatch {
	for i, value := range values {
		r := kmsg.Record{OffsetDelta: int32(i), Value: []byte(value)}
		r.Length = int32(len(r.AppendTo(nil)) - 1)
		b.Records = r.AppendTo(b.Records)
	}
	b.Magic, b.ProducerID, b.NumRecords = 2, -1, int32(len(values))
	b.Length = int32(len(b.AppendTo(nil)) - 12)
	b.CRC = int32(crc32.Checksum(b.AppendTo(nil)[21:], crc32.MakeTable(crc32.Castagnoli)))
	return rawBatch{b.FirstOffset + int64(b.LastOffsetDelta), b.AppendTo(nil)}
}

func encodeMessage(m kmsg.MessageV1) rawBatch {
	m.Magic = 1
	data := m.AppendTo(nil)
	binary.BigEndian.PutUint32(data[8:], uint32(len(data)-12))
	binary.BigEndian.PutUint32(data[12:], crc32.ChecksumIEEE(data[16:]))
	return rawBatch{m.Offset, data}
}

// serve answers each fetch with one of the batches, and half of the next.
func (d *desk) serve(batches ...rawBatch) {
	d.ControlKey(int16(kmsg.Fetch), func(request kmsg.Request) (kmsg.Response, error, bool) {
		d.KeepControl()
		part := kmsg.NewFetchResponseTopicPartition()
		part.HighWatermark = batches[len(batches)-1].last + 1
		part.LastStableOffset = part.HighWatermark
		for _, b := range batches {
			if part.RecordBatches != nil {
				part.RecordBatches = append(part.RecordBatches, b.bytes[:len(b.bytes)/2]...)
				break
			}
			if b.last >= request.(*kmsg.FetchRequest).Topics[0].Partitions[0].FetchOffset {
				part.RecordBatches = append(part.RecordBatches, b.bytes...)
			}
		}
		reply := request.ResponseKind().(*kmsg.FetchResponse)
		reply.Topics = []kmsg.FetchResponseTopic{{Topic: "news", Partitions: []kmsg.FetchResponseTopicPartition{part}}}
		return reply, nil, true
	})
}

func TestAGapLeftByCompactionIsCrossedAtOnce(t *testing.T) {
	withDesk(t, 1, func(t *testing.T, d *desk) {
		d.serve(
			encodeBatch(kmsg.RecordBatch{LastOffsetDelta: 999_999}, current("a")...),
			encodeBatch(kmsg.RecordBatch{FirstOffset: 1e6, LastOffsetDelta: 999_999}),
			encodeBatch(kmsg.RecordBatch{FirstOffset: 3e6, LastOffsetDelta: 999_999}, current("b")...),
		)
		d.run()
		d.want("a b")
		if p := d.source.Status().Partitions[0]; p.Next != 4e6 || p.Lag != 0 {
			t.Errorf("progress is %+v", p)
		}
	})
}

func TestLogAppendTimeReplacesTheProducersTimestamp(t *testing.T) {
	withDesk(t, 1, func(t *testing.T, d *desk) {
		const logAppend = 8
		created, appended := monday.UnixMilli(), monday.Add(time.Hour).UnixMilli()
		undated := article("undated", time.Time{})
		d.serve(
			encodeBatch(kmsg.RecordBatch{FirstTimestamp: created, MaxTimestamp: appended}, undated),
			encodeBatch(kmsg.RecordBatch{FirstOffset: 1, FirstTimestamp: created, MaxTimestamp: appended, Attributes: logAppend}, undated),
			encodeMessage(kmsg.MessageV1{Offset: 2, Timestamp: appended, Attributes: logAppend, Value: []byte(undated)}),
		)
		d.run()
		var seen []string
		for _, a := range d.articles {
			seen = append(seen, a.Seen.Sub(monday).String())
		}
		if got := strings.Join(seen, " "); got != "0s 1h0m0s 1h0m0s" {
			t.Errorf("they were seen after %s", got)
		}
	})
}

func TestADamagedBatchIsReportedAndNotPassed(t *testing.T) {
	withDesk(t, 1, func(t *testing.T, d *desk) {
		damaged := encodeBatch(kmsg.RecordBatch{FirstOffset: 1}, current("b")...)
		damaged.bytes[len(damaged.bytes)-5] ^= 1
		d.serve(encodeBatch(kmsg.RecordBatch{}, current("a")...), damaged)
		d.run()
		d.want("a")
		if s := d.source.Status(); s.Err == nil || !strings.Contains(s.Err.Error(), "checksum") || s.Partitions[0].Next != 1 {
			t.Errorf("the status is %+v", s)
		}
	})
}
