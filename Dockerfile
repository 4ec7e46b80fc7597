FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /trackerd ./cmd/trackerd

# Alpine brings root certificates, and wget for the health check.
FROM alpine:3.22
RUN adduser -D -H -u 10001 trackerd && mkdir -m 700 /data && chown trackerd /data
COPY --from=build /trackerd /usr/local/bin/
ENV TRACKERD_DB=/data/trackerd.db TRACKERD_LISTEN=0.0.0.0:8080
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=30s CMD ["wget", "-q", "-Y", "off", "-O", "/dev/null", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["trackerd"]
CMD ["run"]
