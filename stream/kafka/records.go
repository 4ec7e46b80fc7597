package kafka

import (
	"bytes"
	"cmp"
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

// read takes the committed records of a fetch.
func (p *partition) read(reply *partitionReply) error {
	p.end = reply.LastStableOffset
	if p.goal == unknownGoal {
		p.goal = p.end
	}
	for reply.hasBatch() {
		batch, err := reply.nextBatch()
		if err != nil {
			return err
		}
		committed, err := reply.committed(batch)
		if committed {
			err = batch.each(p.take)
		}
		if err != nil {
			return err
		}
		p.Next = max(p.Next, batch.next) // compaction may have emptied the end of it
	}
	return nil
}

// committed reports whether the reply's next batch holds records to read.
// Brokers send aborted ones too, with a list of the transactions to leave out.
func (r *partitionReply) committed(batch recordBatch) (bool, error) {
	switch b := batch.RecordReader.(type) {
	case *protocol.RecordBatch:
		return !b.Attributes.Transactional() || !slices.ContainsFunc(r.Aborted, begun(b.ProducerID, b.BaseOffset)), nil
	case *protocol.ControlBatch:
		marker, err := b.ReadControlRecord()
		if errors.Is(err, io.EOF) { // compaction can empty the batch
			return false, nil
		}
		if err == nil && marker.Type == abortMarker {
			r.Aborted = slices.DeleteFunc(r.Aborted, begun(b.ProducerID, b.BaseOffset))
		}
		return false, err
	}
	return true, nil
}

func begun(producer, offset int64) func(fetch.ResponseTransaction) bool {
	return func(t fetch.ResponseTransaction) bool { return t.ProducerID == producer && t.FirstOffset <= offset }
}

// each calls visit with every record of the batch.
func (b recordBatch) each(visit func(offset int64, stamp time.Time, value []byte)) error {
	for {
		r, err := b.ReadRecord()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		value, err := protocol.ReadAll(r.Value)
		if err != nil {
			return err
		}
		visit(r.Offset, cmp.Or(b.appended, r.Time), value)
		for _, pages := range []protocol.Bytes{r.Key, r.Value} {
			if pages != nil {
				_ = pages.Close() // returns them to a pool, and cannot fail
			}
		}
	}
}

// take decodes a record, unless its batch began before the offset asked for.
func (p *partition) take(offset int64, stamp time.Time, value []byte) {
	if offset < p.Next {
		return
	}
	p.Next = offset + 1
	if len(bytes.TrimSpace(value)) == 0 {
		return // a tombstone, or a blank line
	}
	a, err := p.decoder.decode(value)
	p.Last, p.DayFirst, p.MonthFirst = markOf(offset, value), p.decoder.clues.DayFirst, p.decoder.clues.MonthFirst
	if err != nil {
		p.rejects = append(p.rejects, stream.Reject{Origin: fmt.Sprintf("%s@%d", p, offset), Reason: err.Error(), Record: value})
		return
	}
	p.records = append(p.records, record{Article: a, stamp: stamp.UTC(), old: offset < p.Live})
}

// replaces reports whether the reply, to a fetch from the mark's offset, has
// another record there. Retention or compaction may have left none, which proves nothing.
func (r *partitionReply) replaces(mark stream.Mark) (replaced bool, err error) {
	if !r.hasBatch() {
		return false, nil
	}
	batch, err := r.nextBatch()
	if err != nil {
		return false, err
	}
	err = batch.each(func(offset int64, _ time.Time, value []byte) {
		replaced = replaced || offset == mark.Offset && markOf(offset, value) != mark
	})
	return replaced, err
}

func markOf(offset int64, value []byte) stream.Mark {
	return stream.Mark{Offset: offset, Checksum: crc32.ChecksumIEEE(value)}
}
