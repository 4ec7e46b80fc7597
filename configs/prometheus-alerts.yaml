# Example alert rules for Prometheus, for a scrape job named trackerd.
groups:
  - name: trackerd
    rules:
      - alert: TrackerdDown
        expr: up{job="trackerd"} == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"

      - alert: TrackerdDeskUnhealthy
        expr: trackerd_desk_healthy == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "Desk {{ $labels.desk }} cannot commit, or closes no windows; see /healthz and the log"

      - alert: TrackerdOutboxStuck
        expr: trackerd_outbox_age_seconds > 600
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.sink }} has been failing for {{ $value | humanizeDuration }}; its events are kept"

      - alert: TrackerdDeliveriesRefused
        expr: trackerd_outbox_refused > 0
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.sink }} refused {{ $value }} deliveries; see trackerd hooks --help"

      - alert: TrackerdKafkaDown
        expr: trackerd_kafka_up == 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "Desk {{ $labels.desk }} cannot read Kafka"

      - alert: TrackerdKafkaLagGrowing
        expr: trackerd_kafka_lag > 10000 and deriv(trackerd_kafka_lag[15m]) > 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "Desk {{ $labels.desk }} is falling behind on {{ $labels.topic }}"

      # The second half catches a loss at start-up, before the first scrape.
      - alert: TrackerdKafkaRecordsLost
        expr: >-
          increase(trackerd_kafka_lost_offsets_total[1h]) > 0
          or (trackerd_kafka_lost_offsets_total > 0 and on (instance) time() - process_start_time_seconds{job="trackerd"} < 3600)
        labels: {severity: page}
        annotations:
          summary: "Kafka deleted records before desk {{ $labels.desk }} read them, or its topic was made again; see the log"

      - alert: TrackerdMostFeedsDown
        expr: avg by (instance, desk) (trackerd_feed_up) < 0.5
        for: 10m
        labels: {severity: page}
        annotations:
          summary: "Most feeds of desk {{ $labels.desk }} are failing"

      - alert: TrackerdFeedDown
        expr: trackerd_feed_up == 0
        for: 6h
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.feed }} is failing; /feeds says why"

      - alert: TrackerdNoArticles
        expr: increase(trackerd_articles_total[3h]) == 0
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: "Desk {{ $labels.desk }} has had no new article for three hours"

      - alert: TrackerdArticlesUnused
        expr: >-
          rate(trackerd_articles_rejected_total[1h]) + rate(trackerd_articles_late_total[1h])
          > 0.1 * rate(trackerd_articles_total[1h])
        for: 2h
        labels: {severity: ticket}
        annotations:
          summary: "Over a tenth of desk {{ $labels.desk }}'s input is unreadable or too old"

      - alert: TrackerdClosesSlowly
        expr: rate(trackerd_window_close_seconds_sum[30m]) > 0.5
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: "Desk {{ $labels.desk }} spends half its time closing windows; lengthen its hop or split it"

      - alert: TrackerdReloadRefused
        expr: trackerd_config_reload_failed == 1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} runs an older config than its file; the log says why"
