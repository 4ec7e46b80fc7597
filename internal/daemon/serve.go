package daemon

import (
	"context"
	"fmt"
	"net"
	"net/http"

	"github.com/trackerd/trackerd/internal/config"
)

func (d *daemon) listen() (net.Listener, error) {
	listener, err := net.Listen("tcp", d.config.Listen)
	if err != nil && d.Demo && d.config.Listen == config.DefaultListen {
		listener, err = net.Listen("tcp", "127.0.0.1:0") // a first try should not fail on a busy port
	}
	if err != nil {
		return nil, fmt.Errorf("%w; stop what is using it, or choose another host:port with --listen", err)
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

func (d *daemon) serve(ctx context.Context, listener net.Listener) error {
	mux := http.NewServeMux()
	mux.Handle("/metrics", d.metrics())
	mux.HandleFunc("/healthz", d.serveHealth)
	server := &http.Server{Handler: mux}
	context.AfterFunc(ctx, func() { server.Close() })
	d.group.Go(func() error { _ = server.Serve(listener); return nil })
	return nil
}
