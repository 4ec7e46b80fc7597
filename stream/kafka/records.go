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
	if p.passEnd == unknownEnd {
		p.passEnd = p.end
	}
	for reply.hasBatch() {
		batch, err := reply.nextBatch()
		if err != nil {
			return err
		}
		committed, err := reply.committed(batch)
		if committed {
			err = batch.each(p.addRecord)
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
		return !b.Attributes.Transactional() || !slices.ContainsFunc(r.Aborted, begunBy(b.ProducerID, b.BaseOffset)), nil
	case *protocol.ControlBatch:
		marker, err := b.ReadControlRecord()
		if errors.Is(err, io.EOF) { // compaction can empty the batch
			return false, nil
		}
		if err == nil && marker.Type == abortMarker {
			r.Aborted = slices.DeleteFunc(r.Aborted, begunBy(b.ProducerID, b.BaseOffset))
		}
		return false, err
	}
	return true, nil
}

// begunBy returns a test for the transactions that a producer began at or before an offset.
func begunBy(producer, offset int64) func(fetch.ResponseTransaction) bool {
	return func(t fetch.ResponseTransaction) bool { return t.ProducerID == producer && t.FirstOffset <= offset }
}

// each calls visit with every record of the batch.
func (b recordBatch) each(visit func(offset int64, stamp time.Time, value []byte)) error {
	for {
		r, err := b.ReadRecord()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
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

// addRecord decodes a record, unless its batch began before the offset asked for.
func (p *partition) addRecord(offset int64, stamp time.Time, value []byte) {
	if offset < p.Next {
		return
	}
	p.Next = offset + 1
	if len(bytes.TrimSpace(value)) == 0 {
		return // a tombstone, or a blank line
	}
	p.Last = idOf(offset, value)
	a, err := p.decode(value)
	if err != nil {
		p.rejects = append(p.rejects, stream.Reject{Origin: fmt.Sprintf("%s@%d", p, offset), Reason: err.Error(), Record: value})
		return
	}
	p.records = append(p.records, record{Article: a, timestamp: stamp.UTC(), backlog: offset < p.BacklogEnd})
}

// decode reads a record as a line of a file is read. A date such as 03/04/2026 is
// settled by the partition's other dates, but only by earlier ones.
func (p *partition) decode(value []byte) (stream.Article, error) {
	a, err := p.decoder.Decode(value)
	clues := p.decoder.DateClues()
	p.DayFirst = p.DayFirst || clues.DayFirst
	p.MonthFirst = p.MonthFirst || clues.MonthFirst
	order := stream.DateClues{DayFirst: p.DayFirst, MonthFirst: p.MonthFirst}.Order()
	switch {
	case !clues.Ambiguous:
	case order != "":
		a, err = p.decoder.WithDateOrder(order).Decode(value)
	case p.DayFirst && p.MonthFirst:
		err = fmt.Errorf("%w, and earlier dates disagree; set date_order under fields", stream.ErrAmbiguousDate)
	case errors.Is(err, stream.ErrAmbiguousDate):
		err = fmt.Errorf("%w; set date_order under fields", err)
	}
	// A record from an export says how it reached another tracker, which does not hold here.
	a.Desk = ""
	a.FirstWindow = time.Time{}
	a.Backlog = false
	a.Windows = nil
	return a, err
}

// replaces reports whether the reply, to a fetch from the offset of last, has
// another record there. Retention or compaction may have left none, which proves nothing.
func (r *partitionReply) replaces(last recordID) (replaced bool, err error) {
	if !r.hasBatch() {
		return false, nil
	}
	batch, err := r.nextBatch()
	if err != nil {
		return false, err
	}
	err = batch.each(func(offset int64, _ time.Time, value []byte) {
		replaced = replaced || offset == last.Offset && idOf(offset, value) != last
	})
	return replaced, err
}

func idOf(offset int64, value []byte) recordID {
	return recordID{Offset: offset, Checksum: crc32.ChecksumIEEE(value)}
}
