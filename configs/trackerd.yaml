# An example config, which runs as it stands:
#
#     trackerd run --config configs/trackerd.yaml
#
# Every key is optional, and docs/configuration.md describes them all. Paths are
# relative to this file. ${NAME} in a value stands for an environment variable.

#db: trackerd.db
listen: 127.0.0.1:8080

# Any address but loopback needs a token.
#token_file: token.txt

# Nothing is deleted unless this is set.
#retention: 90d

# Every desk inherits these, and may set its own.
window: 24h
hop: 5m
poll: 1m
#user_agent: Example Newsroom (desk@example.org)

# Articles and topics carry the tags whose names they are about.
watchlist:
  OIL: [OPEC, Brent, ОПЕК]
  AAPL:
    names: [Apple, Tim Cook]
    publishers: 2 # alert on fewer publishers than usual
#article_events: watched # an event for each article that names a tag; or all

# The sources of one desk are clustered together.
desks:
  world:
    opml: english.opml
    #feeds:
    #  - https://example.org/rss.xml
  russia:
    opml: russian.opml
  #markets:
  #  hop: 1m
  #  kafka:
  #    in: [newswire]
  #  fields:
  #    title: data.headline
  #    published: data.sent_at

#kafka:
#  brokers: [kafka-1.example.org:9093, kafka-2.example.org:9093]
#  out: topic-events
#  articles_out: article-events
#  tls: true
#  sasl:
#    mechanism: SCRAM-SHA-512
#    user: trackerd
#    password: ${KAFKA_PASSWORD}

#hooks:
#  - name: newsroom
#    preset: slack
#    url: ${SLACK_WEBHOOK_URL}
#    desks: [world]
#    publishers: 8 # wait until a story has this many
#    briefing: 07:30 Europe/London
#  - name: oil
#    url: https://example.org/trackerd
#    secret: ${HOOK_SECRET}
#    types: [emerged, surged]
#    tags: [OIL]
#  - name: first-reports # needs article_events
#    url: https://ntfy.sh/my-topic
#    tags: [AAPL]
#    novelty: 0.8
