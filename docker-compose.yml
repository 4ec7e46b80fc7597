# Apache Kafka and trackerd, for this machine only. Articles go into the topic
# "news" at 127.0.0.1:9092, events come out of "topics", and the page is at
# http://127.0.0.1:8080. See docs/kafka.md.
name: trackerd

services:
  kafka:
    image: apache/kafka:4.0.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # A client reconnects to the address that its listener advertises, so the
      # host and the other containers each need their own.
      KAFKA_LISTENERS: HOST://:9092,COMPOSE://:9094,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,COMPOSE://kafka:9094
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,COMPOSE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: COMPOSE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      # Kafka's own topics expect three brokers.
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:9094", --list]
      interval: 15s
      timeout: 15s
      start_period: 60s

  # One partition each keeps a file that is piped in, and the events, in order.
  create-topics:
    image: apache/kafka:4.0.0
    depends_on:
      kafka: {condition: service_healthy}
    command:
      - sh
      - -ec
      - |
        for topic in news topics; do
          /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:9094 --create --if-not-exists --topic $$topic --partitions 1
        done

  trackerd:
    build: .
    restart: unless-stopped
    depends_on:
      create-topics: {condition: service_completed_successfully}
    command: [run, --kafka-brokers, "kafka:9094", --kafka-in, news, --kafka-out, topics]
    environment:
      TRACKERD_TOKEN: ${TRACKERD_TOKEN:?set it to a random password of 16 or more characters, for the page}
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["trackerd:/data"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]

volumes:
  kafka:
  trackerd:
