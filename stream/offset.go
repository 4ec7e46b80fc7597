package stream

import "time"

// An Offset is the next record to read from a Kafka partition, with what the
// records before it have shown.
type Offset struct {
	Topic     string `json:"topic"`
	Partition int    `json:"partition"`
	Next      int64  `json:"next"`
	Live      int64  `json:"live,omitzero"` // records before this one were there when the desk first looked

	// Last is the last record read. If another is found at its offset, the topic was made again.
	Last Mark `json:"last,omitzero"`

	// Whether any date so far could be read only day first, or only month first.
	DayFirst   bool `json:"day_first,omitzero"`
	MonthFirst bool `json:"month_first,omitzero"`

	// CaughtUp says that the desk has reached the present, and records arrivals.
	// Until then it goes by the last date that was read and by the newest few.
	CaughtUp bool         `json:"caught_up,omitzero"`
	LastDate time.Time    `json:"last_date,omitzero"`
	Newest   [5]time.Time `json:"newest,omitzero"` // in order; zero where there are fewer
}

// A Mark identifies a Kafka record.
type Mark struct {
	Offset   int64  `json:"offset"`
	Checksum uint32 `json:"checksum"` // of its value
}
