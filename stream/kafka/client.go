package kafka

import (
	"context"
	"net"
	"slices"
	"strconv"
	"sync"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/metadata"
)

const clientID = "trackerd"

// A Client talks to a cluster about a fixed set of topics. It is its own
// Transport, since the library's asks only the listed brokers for metadata.
type Client struct {
	kafkago.Client
	transport *kafkago.Transport
	listed    []string

	mu      sync.Mutex
	brokers []string // the listed ones, and those that the cluster last named
}

func newClient(transport *kafkago.Transport, listed []string) *Client {
	c := &Client{transport: transport, listed: listed, brokers: listed}
	c.Client = kafkago.Client{Addr: kafkago.TCP(listed...), Timeout: requestTimeout, Transport: c}
	return c
}

// RoundTrip sends a request by way of any broker that is known, whatever the address.
func (c *Client) RoundTrip(ctx context.Context, _ net.Addr, request kafkago.Request) (kafkago.Response, error) {
	c.mu.Lock()
	address := kafkago.TCP(c.brokers...)
	c.mu.Unlock()
	reply, err := c.transport.RoundTrip(ctx, address, request)
	if cluster, ok := reply.(*metadata.Response); ok && len(cluster.Brokers) > 0 {
		c.addBrokers(cluster.Brokers)
	}
	return reply, err
}

func (c *Client) addBrokers(named []metadata.ResponseBroker) {
	brokers := slices.Clone(c.listed)
	for _, b := range named {
		if address := net.JoinHostPort(b.Host, strconv.Itoa(int(b.Port))); !slices.Contains(brokers, address) {
			brokers = append(brokers, address)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Equal(brokers, c.brokers) {
		c.brokers = brokers
		c.Disconnect() // the transport keeps a pool for each list of addresses
	}
}

// Disconnect drops the connections and what is known of leaders, so that the
// next request finds one that has moved.
func (c *Client) Disconnect() { c.transport.CloseIdleConnections() }
