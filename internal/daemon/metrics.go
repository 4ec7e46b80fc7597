package daemon

import (
	"maps"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/notify"
	"github.com/trackerd/trackerd/store"
)

func (d *daemon) metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{d, d.config.Load().DB}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorLog: zap.NewStdLog(d.Log)})
}

// A collector reads each part's own status when it is scraped, so no other
// package knows of Prometheus.
type collector struct {
	*daemon
	path string // of the database
}

// Describe sends nothing, which lets the series change with the config.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	m := series{out: out}
	m.with("version", c.Version).gauge("build_info", "Always 1.", 1)
	m.gauge("config_reload_failed", "1 if the last reload was refused.", oneIf(c.reloadFailed.Load()))
	if info, err := os.Stat(c.path); err == nil {
		m.gauge("database_bytes", "The size of the database file.", float64(info.Size()))
	}
	for _, k := range *c.desks.Load() {
		desk := m.with("desk", k.Name)
		collectTracker(desk, k)
		collectKafka(desk, k)
		m.check(collectFeeds(desk, k, c.db))
	}
	m.check(collectSinks(m, c.hooks))
}

func collectTracker(m series, k *desk) {
	s := k.tracker.Status()
	m.gauge("desk_healthy", "1 unless commits fail, the clock has jumped or windows have stopped closing.", oneIf(k.trouble() == ""))
	m.counter("articles_total", "New articles stored.", s.Accepted)
	m.counter("articles_repeated_total", "Articles that were already stored.", s.Duplicates)
	m.counter("articles_late_total", "Articles stored, but too old for any window.", s.Late)
	m.counter("articles_rejected_total", "Records that were not articles.", s.Rejected)
	m.counter("commits_total", "Commits to the database.", s.Commits)
	m.gauge("hop_seconds", "The time between window ends.", k.Window.Hop.Seconds())
	m.gauge("window_end_timestamp_seconds", "The end of the last closed window, or 0.", timestamp(s.End))
	m.gauge("window_articles", "Articles in the last closed window.", float64(s.Articles))
	m.gauge("window_topics", "Topics in the last closed window.", float64(s.Topics))
	m.out <- prometheus.MustNewConstSummary(m.desc("window_close_seconds", "The time taken to close windows."), s.Closes, s.CloseTime.Seconds(), nil)
}

func collectKafka(m series, k *desk) {
	if k.kafka == nil {
		return
	}
	s := k.kafka.Status()
	m.gauge("kafka_up", "1 if the desk's topics can be read.", oneIf(s.Err == nil))
	m.counter("kafka_lost_offsets_total", "Offsets that Kafka deleted before they were read; at least 1 for a partition that was made again.", uint64(s.Lost))
	for _, p := range s.Partitions {
		m.with("topic", p.Topic).with("partition", strconv.Itoa(p.Partition)).gauge("kafka_lag", "Offsets not yet stored.", float64(p.Lag))
	}
}

func collectFeeds(m series, k *desk, db *store.Store) error {
	return db.View(func(tx *store.Tx) error {
		for _, s := range tx.Desk(k.Name).Feeds() {
			if _, configured := k.feeds[s.Key]; !configured {
				continue
			}
			// Two feeds may have one name.
			feed := m.with("feed", s.Name()).with("key", s.Key)
			feed.gauge("feed_up", "1 if the last poll succeeded.", oneIf(s.Failures == 0))
			feed.gauge("feed_last_item_timestamp_seconds", "When the feed last had a new item, or 0.", timestamp(s.LastNewItem))
			feed.counter("feed_dropped_items_total", "Items dropped because the feed was over its limit.", s.Dropped)
		}
		return nil
	})
}

func collectSinks(m series, hooks *notify.Hooks) error {
	sinks, err := hooks.Sinks()
	for _, s := range sinks {
		if s.Retired {
			continue
		}
		var age time.Duration
		if !s.Failing.IsZero() {
			age = time.Since(s.Failing)
		}
		sink := m.with("sink", s.Name)
		sink.gauge("outbox_age_seconds", "How long the sink has been retrying, or 0.", age.Seconds())
		sink.gauge("outbox_behind", "Events that the sink has yet to be sent.", float64(s.Behind))
		sink.gauge("outbox_refused", "Deliveries refused for good, and kept.", float64(s.Refused))
		sink.counter("outbox_delivered_total", "Events delivered.", s.Delivered)
		sink.counter("outbox_failures_total", "Attempts that failed.", s.Failures)
	}
	return err
}

// series sends metrics that share their labels.
type series struct {
	out    chan<- prometheus.Metric
	labels prometheus.Labels
}

func (m series) with(label, value string) series {
	labels := prometheus.Labels{label: strings.ToValidUTF8(value, "?")}
	maps.Copy(labels, m.labels)
	return series{m.out, labels}
}

func (m series) desc(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("trackerd_"+name, help, nil, m.labels)
}

func (m series) gauge(name, help string, value float64) {
	m.out <- prometheus.MustNewConstMetric(m.desc(name, help), prometheus.GaugeValue, value)
}

func (m series) counter(name, help string, value uint64) {
	m.out <- prometheus.MustNewConstMetric(m.desc(name, help), prometheus.CounterValue, float64(value))
}

// check fails the scrape, rather than let it look healthy with series missing.
func (m series) check(err error) {
	if err != nil {
		m.out <- prometheus.NewInvalidMetric(prometheus.NewInvalidDesc(err), err)
	}
}

func oneIf(on bool) float64 {
	if on {
		return 1
	}
	return 0
}

func timestamp(t time.Time) float64 { return float64(max(t.Unix(), 0)) }
