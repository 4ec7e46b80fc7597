package kafka

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/stream"
)

// Status is a source's health.
type Status struct {
	Partitions []Progress
	Lost       int64 // offsets deleted unread since the start; at least 1 for a partition that was made again
	Err        error // what is wrong now; nil when all is well
}

// Progress says how much of a partition is stored.
type Progress struct {
	Topic     string
	Partition int
	Next      int64 // the first offset that is not stored
	Lag       int64 // offsets between Next and the partition's end
}

// Status is safe to call at any time.
func (s *Source) Status() Status { return *s.status.Load() }

// report publishes the status, and logs when it changes.
func (s *Source) report(err error, missing []string) {
	if err == nil && len(missing) > 0 {
		err = fmt.Errorf("no such topic: %s: create it, or correct its name", strings.Join(missing, ", "))
	}
	status := &Status{Lost: s.lost.Load(), Err: err}
	for _, p := range s.partitions {
		status.Partitions = append(status.Partitions, Progress{p.Topic, p.Partition, p.stored.Next, max(0, p.end-p.stored.Next)})
	}
	switch was := s.status.Swap(status).Err; {
	case err != nil && (was == nil || time.Since(s.warnedOfCluster) > remindEvery):
		s.log.Warn("cannot read from Kafka; still trying", zap.Strings("brokers", s.settings.Cluster.Brokers), zap.Error(err))
		s.warnedOfCluster = time.Now()
	case err == nil && was != nil:
		s.log.Info("reading from Kafka again")
	}
}

// warnOfRecords logs, now and then, that records are not what the settings expect.
func (s *Source) warnOfRecords(b stream.Batch) {
	if time.Since(s.warnedOfRecords) < remindEvery {
		return
	}
	if i := slices.IndexFunc(b.Rejects, func(r stream.Reject) bool { return r.Record != nil }); i >= 0 {
		s.log.Warn("a Kafka record is not an article; trackerd export rejects lists all such",
			zap.String("at", b.Rejects[i].Origin), zap.String("reason", b.Rejects[i].Reason))
		s.warnedOfRecords = time.Now()
	}
	var decoders []*stream.Decoder
	for _, p := range s.partitions {
		decoders = append(decoders, p.decoder)
	}
	if missing := stream.MissingFields(decoders); len(missing) > 0 && len(b.Articles) > 0 {
		s.log.Warn("no Kafka record so far has these fields; check their names under fields", zap.Strings("fields", missing))
		s.warnedOfRecords = time.Now()
	}
}
