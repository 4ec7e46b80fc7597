package kafka

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"time"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"

	"github.com/trackerd/trackerd/stream"
)

// abortMarker is the type of the control record that ends an aborted transaction.
const abortMarker = 0

// An arrival is when a fetch was answered.
type arrival struct {
	round int
	wall  time.Time
}

// read queues the committed records of a fetch. Brokers send aborted records
// too, with a list of the transactions to leave out.
func (p *partition) read(reply *fetch.ResponsePartition, at arrival) error {
	from, aborted := p.fetched, reply.AbortedTransactions
	batches := batchesOf(reply)
	for _, batch := range batches {
		skip := false
		switch b := batch.(type) {
		case *protocol.RecordBatch:
			skip = b.Attributes.Transactional() && slices.ContainsFunc(aborted, begun(b.ProducerID, b.BaseOffset))
		case *protocol.ControlBatch:
			marker, err := b.ReadControlRecord()
			if err != nil && !errors.Is(err, io.EOF) { // compaction can empty the batch
				return err
			}
			if err == nil && marker.Type == abortMarker {
				aborted = slices.DeleteFunc(aborted, begun(b.ProducerID, b.BaseOffset))
			}
			p.fetched, skip = max(p.fetched, b.BaseOffset+1), true
		}
		if err := p.readBatch(batch, skip, at); err != nil {
			return err
		}
	}
	if len(batches) > 0 && p.fetched == from {
		// Compaction removed this offset from a batch that still spans it.
		p.fetched++
	}
	p.end = max(reply.LastStableOffset, p.fetched)
	p.atEnd = p.fetched == p.end
	return nil
}

func batchesOf(reply *fetch.ResponsePartition) []protocol.RecordReader {
	if all, ok := reply.RecordSet.Records.(*protocol.RecordStream); ok {
		return all.Records
	}
	return nil
}

// replaced reports whether a fetch has another record at the mark's offset.
// Retention or compaction may have left none, which proves nothing.
func replaced(mark stream.Mark, reply *fetch.ResponsePartition) (bool, error) {
	for _, batch := range batchesOf(reply) {
		for r, err := batch.ReadRecord(); !errors.Is(err, io.EOF); r, err = batch.ReadRecord() {
			if err != nil {
				return false, err
			}
			if r.Offset == mark.Offset {
				value, err := protocol.ReadAll(r.Value)
				return markOf(r.Offset, value) != mark, err
			}
		}
	}
	return false, nil
}

func markOf(offset int64, value []byte) stream.Mark {
	return stream.Mark{Offset: offset, Checksum: crc32.ChecksumIEEE(value)}
}

func begun(producer, offset int64) func(fetch.ResponseTransaction) bool {
	return func(t fetch.ResponseTransaction) bool { return t.ProducerID == producer && t.FirstOffset <= offset }
}

func (p *partition) readBatch(batch protocol.RecordReader, skip bool, at arrival) error {
	for {
		r, err := batch.ReadRecord()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		// A batch may begin before the offset asked for. A null value deletes a
		// key from a compacted topic, and is no article.
		if !skip && r.Offset >= p.fetched && r.Value != nil {
			value, err := protocol.ReadAll(r.Value)
			if err != nil {
				return err
			}
			if len(bytes.TrimSpace(value)) > 0 { // a blank one is passed over, as in a file
				p.push(p.decode(r.Offset, r.Time, value, at))
			}
		}
		p.fetched = max(p.fetched, r.Offset+1)
		for _, b := range []protocol.Bytes{r.Key, r.Value} {
			if b != nil {
				_ = b.Close() // returns pages to a pool, and cannot fail
			}
		}
	}
}

func (p *partition) decode(offset int64, stamp time.Time, value []byte, at arrival) record {
	r := record{offset: offset, size: len(value) + recordOverhead, round: at.round, stamp: at.wall, mark: markOf(offset, value)}
	a, err := p.decoder.decode(value)
	if r.clues = p.decoder.clues; err != nil {
		r.reject = &stream.Reject{Origin: fmt.Sprintf("%s@%d", p, offset), Reason: err.Error(), Record: value}
		return r
	}
	r.article, r.time = a, credible(a.Available(), at.wall)
	if stamp.Unix() > 0 {
		r.stamp = earlier(stamp.UTC(), at.wall)
	}
	return r
}

// credible returns t as far as it may move the clock: never past the present,
// and not at all if it is further ahead than clocks differ.
func credible(t, wall time.Time) time.Time {
	if t.Sub(wall) > maxStep {
		return time.Time{}
	}
	return earlier(t, wall)
}
