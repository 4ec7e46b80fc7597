package kafka

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"time"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"
)

// A rawFetch is a fetch whose reply keeps its record batches as bytes. The
// library's own reply leaves out each batch's last offset and append time.
// franz-go could read the batches, but would add 4.7 MB to the binary.
type rawFetch struct {
	fetch.Request
	version int16 // as agreed with the broker
}

type fetchReply struct {
	CorrelationID int32        `kafka:"min=v0,max=v11"`
	ThrottleTime  int32        `kafka:"min=v1,max=v11"`
	ErrorCode     int16        `kafka:"min=v7,max=v11"`
	SessionID     int32        `kafka:"min=v7,max=v11"`
	Topics        []topicReply `kafka:"min=v0,max=v11"`
}

type topicReply struct {
	Topic      string           `kafka:"min=v0,max=v11"`
	Partitions []partitionReply `kafka:"min=v0,max=v11"`
}

type partitionReply struct {
	Partition        int32                       `kafka:"min=v0,max=v11"`
	ErrorCode        int16                       `kafka:"min=v0,max=v11"`
	HighWatermark    int64                       `kafka:"min=v0,max=v11"`
	LastStableOffset int64                       `kafka:"min=v4,max=v11"`
	LogStartOffset   int64                       `kafka:"min=v5,max=v11"`
	Aborted          []fetch.ResponseTransaction `kafka:"min=v4,max=v11"`
	PreferredReplica int32                       `kafka:"min=v11,max=v11"`
	Batches          []byte                      `kafka:"min=v0,max=v11"`
}

func (*fetchReply) ApiKey() protocol.ApiKey { return protocol.Fetch }

// Required is how a protocol.RawExchanger learns its connection's versions.
func (f *rawFetch) Required(versions map[protocol.ApiKey]int16) bool {
	f.version = versions[protocol.Fetch]
	return true
}

// RawExchange has the connection to itself, so it needs no correlation id.
func (f *rawFetch) RawExchange(conn io.ReadWriter) (protocol.Message, error) {
	if err := protocol.WriteRequest(conn, f.version, 0, clientID, &f.Request); err != nil {
		return nil, err
	}
	var size uint32
	if err := binary.Read(conn, binary.BigEndian, &size); err != nil {
		return nil, fmt.Errorf("no reply to a fetch: %w", err)
	}
	var frame bytes.Buffer // grows as bytes come, whatever size is claimed
	if _, err := io.CopyN(&frame, conn, int64(size)); err != nil {
		return nil, fmt.Errorf("the reply to a fetch is cut short: %w", err)
	}
	reply := new(fetchReply)
	return reply, protocol.Unmarshal(frame.Bytes(), f.version, reply)
}

// A recordBatch is what a producer wrote at once, less what compaction removed.
type recordBatch struct {
	protocol.RecordReader
	next     int64     // the offset after those that it spans
	appended time.Time // stands for its records' timestamps, on a topic with LogAppendTime
}

// Places in a batch's header. Both formats begin with an offset, a length, four
// more bytes and the format's number.
const (
	lengthAt, lengthEnd, magicAt = 8, 12, 16

	attributesAt, lastDeltaAt, maxTimeAt = 21, 23, 35 // in format 2
	oldAttributesAt, oldTimeAt           = 17, 18     // in format 1

	logAppendTime = 1 << 3 // an attribute
)

// hasBatch reports whether a whole batch is left in a reply. A broker cuts the
// last one off at the size that was asked for.
func (r *partitionReply) hasBatch() bool {
	return len(r.Batches) >= lengthEnd && r.batchSize() <= int64(len(r.Batches))
}

func (r *partitionReply) batchSize() int64 {
	return lengthEnd + int64(binary.BigEndian.Uint32(r.Batches[lengthAt:]))
}

// nextBatch takes the first batch from a reply that has one.
func (r *partitionReply) nextBatch() (recordBatch, error) {
	order := binary.BigEndian
	size := r.batchSize()
	data := r.Batches[:size]
	r.Batches = r.Batches[size:]

	// The library verifies the checksum, and with it that the header is whole.
	var set protocol.RecordSet
	sized := append(order.AppendUint32(nil, uint32(size)), data...)
	if _, err := set.ReadFrom(bytes.NewBuffer(sized)); err != nil {
		return recordBatch{}, fmt.Errorf("the batch at offset %d is unreadable: %w", order.Uint64(data), err)
	}
	// In the old formats, the first field is already the last offset.
	b := recordBatch{RecordReader: set.Records.(*protocol.RecordStream).Records[0], next: int64(order.Uint64(data)) + 1}
	switch data[magicAt] {
	case 2:
		b.next += int64(int32(order.Uint32(data[lastDeltaAt:])))
		if order.Uint16(data[attributesAt:])&logAppendTime != 0 {
			b.appended = time.UnixMilli(int64(order.Uint64(data[maxTimeAt:])))
		}
	case 1:
		if data[oldAttributesAt]&logAppendTime != 0 {
			b.appended = time.UnixMilli(int64(order.Uint64(data[oldTimeAt:])))
		}
	}
	return b, nil
}
