package stream

// An Offset is the next record to read from a Kafka partition.
type Offset struct {
	Topic     string `json:"topic"`
	Partition int    `json:"partition"`
	Next      int64  `json:"next"`
	Live      int64  `json:"live,omitzero"`  // records before this one were there when the database was new
	Dated     bool   `json:"dated,omitzero"` // whether any article so far had a date

	// Last is the last record read. If another is found at its offset, the topic was made again.
	Last Mark `json:"last,omitzero"`

	// Whether any date so far could be read only day first, or only month first.
	DayFirst   bool `json:"day_first,omitzero"`
	MonthFirst bool `json:"month_first,omitzero"`

	// Slack is how much further than usual one record may move the desk's time,
	// since its records are sparse. All of its partitions have the same.
	Slack int64 `json:"slack,omitzero"` // in nanoseconds
}

// A Mark identifies a Kafka record.
type Mark struct {
	Offset   int64  `json:"offset"`
	Checksum uint32 `json:"checksum"` // of its value
}
