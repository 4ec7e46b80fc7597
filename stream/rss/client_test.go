package rss

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// An internet serves every host from one handler over pipes, so tests open no
// socket and can run on synctest's clock.
type internet struct {
	conns  chan net.Conn
	closed chan struct{}
	proxy  *url.URL
}

// address says where the invented hosts are. "rebound" moves once looked up.
func address(host string, dialling bool) netip.Addr {
	if literal, err := netip.ParseAddr(host); err == nil {
		return literal
	}
	if strings.HasSuffix(host, ".internal") || host == "rebound.example" && dialling {
		return netip.MustParseAddr("10.0.0.7")
	}
	return netip.MustParseAddr("203.0.113.7")
}

func serve(t *testing.T, handler http.HandlerFunc) (*Client, *internet) {
	n := &internet{conns: make(chan net.Conn), closed: make(chan struct{})}
	server := &http.Server{Handler: handler}
	go func() { _ = server.Serve(n) }()
	t.Cleanup(func() { _ = server.Close() })
	return newClient("1.2.3", network{
		dial: func(ctx context.Context, to string, publicOnly bool) (net.Conn, error) {
			host, _, _ := net.SplitHostPort(to)
			if publicOnly && isPrivate(address(host, true)) {
				return nil, errPrivate
			}
			near, far := net.Pipe()
			select {
			case n.conns <- far:
				return pipe{near, address(host, true)}, nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		},
		lookup: func(_ context.Context, _, host string) ([]netip.Addr, error) {
			return []netip.Addr{address(host, false)}, nil
		},
		proxy: func(*http.Request) (*url.URL, error) { return n.proxy, nil },
	}), n
}

func (n *internet) Accept() (net.Conn, error) {
	select {
	case conn := <-n.conns:
		return conn, nil
	case <-n.closed:
		return nil, net.ErrClosed
	}
}
func (n *internet) Close() error   { close(n.closed); return nil }
func (n *internet) Addr() net.Addr { return &net.TCPAddr{} }

type pipe struct {
	net.Conn
	remote netip.Addr
}

func (p pipe) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(netip.AddrPortFrom(p.remote, 80)) }

func write(w io.Writer, text string) { _, _ = io.WriteString(w, text) }

func TestRedirectsNeverGoFromPublicToPrivate(t *testing.T) {
	for _, proxy := range []*url.URL{nil, {Scheme: "http", Host: "proxy.internal:3128"}} {
		var served atomic.Int32
		client, n := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if rest := strings.TrimPrefix(r.URL.Path, "/"); rest != "" {
				http.Redirect(w, r, "http://"+rest, http.StatusFound)
				return
			}
			served.Add(1)
			write(w, formats["RSS"])
		})
		n.proxy = proxy
		for _, c := range []struct {
			hops    string
			allowed bool
		}{
			{"wiki.internal", true}, // leaves a connection that a redirect might borrow
			{"a.internal/wiki.internal", true},
			{"a.internal/b.example", true},
			{"a.example/b.example", true},
			{"a.example/wiki.internal", false},
			{"a.internal/b.example/wiki.internal", false},
			{"a.example/[::ffff:10.0.0.7]", false},
			{"a.example/rebound.example", proxy != nil}, // a proxy looks names up for itself
		} {
			served.Store(0)
			_, err := client.Fetch(t.Context(), "http://"+c.hops, "")
			if c.allowed && err != nil || !c.allowed && (!errors.Is(err, errPrivate) || served.Load() > 0) {
				t.Errorf("%s through proxy %v: %v", c.hops, proxy, err)
			}
		}
	}
}

func advertising(address string) string {
	return `<!DOCTYPE html><link rel=alternate hreflang=de href=/de><link REL="Alternate" type="application/rss+xml" href="` + address + `">`
}

func TestAPageLeadsToItsFeed(t *testing.T) {
	for _, proxy := range []*url.URL{nil, {Scheme: "http", Host: "proxy.internal:3128"}} {
		client, n := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if _, _, sent := r.BasicAuth(); sent != strings.HasPrefix(r.Host, "a.") {
				t.Errorf("%s got %v", r.Host, r.Header)
			}
			if r.URL.Path == "/rss" {
				write(w, formats["RSS"])
			} else {
				write(w, advertising(r.URL.Query().Get("feed")))
			}
		})
		n.proxy = proxy
		for page, want := range map[string]string{
			"a.example/?feed=rss":                       "<nil>",
			"a.example/?feed=//b.example/rss":           "<nil>",
			"a.internal/?feed=http://wiki.internal/rss": "<nil>",
			"a.example/?feed=http://wiki.internal/rss":  errPrivate.Error(),
			"a.example/?feed=/?feed=/rss":               "HTML page",
			"a.example/?feed=ftp://a.example/rss":       "invalid address",
		} {
			feed, err := client.Fetch(t.Context(), "http://ann:secret@"+page, "")
			if !strings.Contains(fmt.Sprint(err), want) || err == nil && len(feed.Articles) != 1 {
				t.Errorf("%s through proxy %v: got %v, want %s", page, proxy, err, want)
			}
		}
	}
}

func TestFussyServers(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"wants its cookie back": func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("consent"); err != nil {
				w.Header().Set("Set-Cookie", "consent=1")
				http.Redirect(w, r, "/", http.StatusFound)
				return
			}
			write(w, formats["RSS"])
		},
		"wants another user agent": func(w http.ResponseWriter, r *http.Request) {
			if r.UserAgent() == "Desk/1" {
				write(w, formats["RSS"])
			}
		},
		"sends a gzipped file": func(w http.ResponseWriter, _ *http.Request) {
			z := gzip.NewWriter(w)
			defer z.Close()
			write(z, formats["RSS"])
		},
	} {
		client, _ := serve(t, handler)
		if feed, err := client.Fetch(t.Context(), "http://a.example", "Desk/1"); err != nil || len(feed.Articles) != 1 {
			t.Errorf("a server that %s: %v", name, err)
		}
	}
}

func TestPrivateAddresses(t *testing.T) {
	for text, want := range map[string]bool{
		"127.0.0.1": true, "::1": true, "0.0.0.0": true, "0.1.2.3": true, "192.168.1.1": true, "172.16.0.1": true, "169.254.1.1": true,
		"100.64.0.1": true, "fd00::1": true, "fe80::1": true, "203.0.113.7": false, "2001:db8::1": false,
	} {
		if got := isPrivate(netip.MustParseAddr(text)); got != want {
			t.Errorf("private(%s) = %v", text, got)
		}
	}
}

func TestCredentialsStayWithTheirSite(t *testing.T) {
	client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		if (password == "secret") != (r.Host == "a.example") || r.Referer() != "" || !strings.HasPrefix(r.UserAgent(), "trackerd/1.2.3 ") {
			t.Errorf("%s%s got %v", r.Host, r.URL, r.Header)
		}
		if next, ok := map[string]string{"/old": "http://a.example/new", "/new": "http://b.example/rss"}[r.URL.Path]; ok {
			http.Redirect(w, r, next, http.StatusMovedPermanently)
			return
		}
		write(w, `<rss><item><title>A</title><link>story</link></item></rss>`)
	})
	feed, err := client.Fetch(t.Context(), "http://ann:secret@a.example/old?key=secret", "")
	if err != nil || feed.Articles[0].URL != "http://b.example/story" {
		t.Errorf("got %+v, %v", feed, err)
	}
}

func TestFailuresArePlainAndKeepSecrets(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"no feed at this address": http.NotFound,
		"HTTP 304":                func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNotModified) },
		"within 30s":              func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"in a loop":               func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.String(), http.StatusFound) },
		"not an RSS":              func(w http.ResponseWriter, r *http.Request) { write(w, "Bad key: "+r.URL.Query().Get("key")) },
		"HTML page":               func(w http.ResponseWriter, r *http.Request) { write(w, "<html><title>No "+r.URL.String()+"</title>") },
		"invalid address": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "http://a b/?key=secret")
			w.WriteHeader(http.StatusFound)
		},
		"closed before the whole feed": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "9999")
			write(w, formats["RSS"])
		},
		"over the limit": func(w http.ResponseWriter, _ *http.Request) {
			z := gzip.NewWriter(w)
			defer z.Close()
			_, _ = z.Write(make([]byte, MaxSize+1))
		},
		"limit of 16 MiB": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			z := gzip.NewWriter(w)
			defer z.Close()
			_, _ = z.Write(make([]byte, MaxSize+1))
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, _ := serve(t, handler)
			_, err := client.Fetch(t.Context(), "http://ann:secret@a.example/rss?key=secret", "")
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}

func TestOneHostGetsFewRequestsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const latency = slowRequest / 2
		client, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(latency)
			write(w, formats["RSS"])
		})
		start := time.Now()
		var fetches sync.WaitGroup
		for _, host := range []string{"a.example", "b.example"} {
			for range 3 * maxHostRequests {
				fetches.Go(func() {
					if _, err := client.Fetch(t.Context(), "http://"+host, ""); err != nil {
						t.Error(err)
					}
				})
			}
		}
		fetches.Wait()
		if time.Since(start) != 3*latency {
			t.Errorf("took %v, want three turns", time.Since(start))
		}
	})
}
