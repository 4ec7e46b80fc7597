package daemon

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/demo"
	"github.com/trackerd/trackerd/internal/web"
	"github.com/trackerd/trackerd/stream"
	"github.com/trackerd/trackerd/stream/rss"
)

// Check refuses a config that Run would, as far as it can with nothing opened.
func Check(c *config.Config) error {
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return err
	}
	return errors.Join(c.CheckSinks(), web.CheckAccess(address, c.Token))
}

func (d *daemon) listen() (net.Listener, error) {
	c := d.config.Load()
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil && d.Demo && c.Listen == config.DefaultListen {
		listener, err = net.Listen("tcp", "127.0.0.1:0") // a first try should not fail on a busy port
	}
	if err != nil {
		return nil, fmt.Errorf("%w; stop what is using it, or choose another host:port with --listen", err)
	}
	if err := web.CheckAccess(listener.Addr().(*net.TCPAddr), c.Token); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// pageURL returns where a browser on this machine finds the pages.
func pageURL(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d/", address.Port)
	}
	return fmt.Sprintf("http://%s/", address)
}

func (d *daemon) serve(ctx context.Context, listener net.Listener) {
	settings := web.Settings{
		Token: d.config.Load().Token, Demo: d.Demo, Desks: d.running, Sinks: d.hooks.Sinks,
		Metrics: d.metrics(), Health: http.HandlerFunc(d.serveHealth), Log: d.Log,
	}
	if !d.Demo && !d.Show {
		settings.Follower = follower{d, ctx.Done()}
	}
	server := web.New(d.db, settings)
	d.group.Go(func() error { return server.Serve(ctx, listener) })
}

// running describes the desks for the page of feeds.
func (d *daemon) running() (desks []web.Running) {
	listed := map[string]rss.Settings{}
	for _, settings := range d.config.Load().Desks {
		listed[settings.Name] = settings.Feeds
	}
	for _, k := range *d.desks.Load() {
		r := web.Running{Name: k.Name, Trouble: k.trouble(), Feeds: slices.Collect(maps.Values(listed[k.Name].States()))}
		if d.Demo {
			r.Feeds = []stream.FeedState{{Key: demo.Desk}}
		}
		if k.kafka != nil {
			s := k.kafka.Status()
			r.Kafka = &web.Kafka{}
			for _, partition := range s.Partitions {
				r.Kafka.Lag += partition.Lag
			}
			if s.Err != nil {
				r.Kafka.Error = s.Err.Error()
			}
		}
		desks = append(desks, r)
	}
	return desks
}
