package kafka

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/stream"
)

// A position is the next record to read from a partition, with what the records
// before it have shown. It is stored as a stream.Offset.
type position struct {
	Topic     string `json:"-"`
	Partition int    `json:"-"`
	Next      int64  `json:"-"`

	// BacklogEnd is the end of the records that were there when the desk first looked.
	BacklogEnd int64 `json:"live,omitzero"`

	// Last is the last record read. If another is found at its offset, the topic was made again.
	Last recordID `json:"last,omitzero"`

	// Whether any date so far could be read only day first, or only month first.
	DayFirst   bool `json:"day_first,omitzero"`
	MonthFirst bool `json:"month_first,omitzero"`

	// CaughtUp says that the desk has reached the present, and records arrivals.
	// Until then it goes by the last date that was read and by the newest few.
	CaughtUp bool                  `json:"caught_up,omitzero"`
	LastDate time.Time             `json:"last_date,omitzero"`
	Newest   [newestKept]time.Time `json:"newest,omitzero"` // in order; zero where there are fewer
}

// A recordID tells a record from another that is later written at the same offset.
type recordID struct {
	Offset   int64  `json:"offset"`
	Checksum uint32 `json:"checksum"` // of its value
}

func positionOf(o stream.Offset) (position, error) {
	p := position{Topic: o.Topic, Partition: o.Partition, Next: o.Next}
	if len(o.State) == 0 {
		return p, nil
	}
	if err := json.Unmarshal(o.State, &p); err != nil {
		return p, fmt.Errorf("the stored offset of %s/%d is unreadable: %w", o.Topic, o.Partition, err)
	}
	return p, nil
}

func (p position) offset() stream.Offset {
	state, err := json.Marshal(p)
	if err != nil {
		panic(err) // a position is plain data, and its dates are within the years that JSON takes
	}
	return stream.Offset{Topic: p.Topic, Partition: p.Partition, Next: p.Next, State: state}
}
