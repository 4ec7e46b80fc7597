package kafka

import (
	"errors"
	"fmt"
	"time"

	"github.com/trackerd/trackerd/stream"
)

// A decoder reads a partition's records as the lines of a file are read. A date
// such as 03/04/2026 is settled by the other dates, but only by earlier ones.
type decoder struct {
	*stream.Decoder
	fields  stream.Fields
	clues   stream.DateClues // of every record so far
	ordered *stream.Decoder  // reads dates in the order of the clues; made when first needed
}

func newDecoder(fields stream.Fields, clues stream.DateClues) (*decoder, error) {
	d, err := stream.NewDecoder(fields)
	return &decoder{Decoder: d, fields: fields, clues: clues}, err
}

func (d *decoder) decode(value []byte) (stream.Article, error) {
	a, err := d.Decode(value)
	own := d.DateClues()
	d.clues.DayFirst, d.clues.MonthFirst = d.clues.DayFirst || own.DayFirst, d.clues.MonthFirst || own.MonthFirst
	switch {
	case !own.Either:
	case d.clues.DayFirst != d.clues.MonthFirst:
		a, err = d.settled().Decode(value)
	case d.clues.DayFirst:
		err = fmt.Errorf("%w, and earlier dates disagree; set date_order under fields", stream.ErrAmbiguousDate)
	case errors.Is(err, stream.ErrAmbiguousDate):
		err = fmt.Errorf("%w; set date_order under fields", err)
	}
	// How it reached another tracker, if it comes from an export, does not hold here.
	a.Desk, a.FirstWindow, a.Backlog, a.Windows = "", time.Time{}, false, nil
	return a, err
}

func (d *decoder) settled() *stream.Decoder {
	if d.ordered == nil {
		d.fields.DateOrder = stream.MonthFirst
		if d.clues.DayFirst {
			d.fields.DateOrder = stream.DayFirst
		}
		d.ordered, _ = stream.NewDecoder(d.fields) // they are known to be valid
	}
	return d.ordered
}
