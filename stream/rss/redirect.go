package rss

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"golang.org/x/net/publicsuffix"
)

// The user may list a feed at any address. But once a public server has had a
// say, no redirect or advert may lead to a private one.

const maxRedirects = 10

var errPrivate = errors.New("a public server leads to a private address, which is refused")

// A network is how the client reaches the outside. Tests supply their own.
type network struct {
	dial   func(ctx context.Context, network, address string) (net.Conn, error)
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
	proxy  func(*http.Request) (*url.URL, error)
}

// routes keeps two pools of connections, so that a redirect cannot borrow a
// private connection that was opened for another feed.
type routes struct {
	network
	anywhere, publicOnly *http.Transport
}

func newRoutes(n network) *routes {
	r := &routes{network: n, anywhere: &http.Transport{
		Proxy:                  n.proxy,
		DialContext:            n.dial,
		ForceAttemptHTTP2:      true,
		TLSHandshakeTimeout:    timeout,
		MaxIdleConns:           256,
		MaxIdleConnsPerHost:    perHost,
		IdleConnTimeout:        90 * time.Second,
		MaxResponseHeaderBytes: 256 << 10,
	}}
	r.publicOnly = r.anywhere.Clone()
	r.publicOnly.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := n.dial(ctx, network, address)
		if err == nil && private(peer(conn)) { // the name's address changed after it was checked
			return nil, errors.Join(errPrivate, conn.Close())
		}
		return conn, err
	}
	return r
}

func checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return errors.New("the feed redirects in a loop")
	}
	req.Header.Del("Referer") // it would pass on a key in the feed's URL
	if via[0].URL.Scheme == "https" && req.URL.Scheme != "https" {
		req.Header.Del("Authorization")
	}
	return nil
}

// A journey is one request and its redirects.
type journey struct {
	*routes
	public bool // a public server has answered
}

// do keeps cookies for as long as the journey lasts, since some sites set one and
// redirect until it comes back.
func (j *journey) do(req *http.Request) (*http.Response, error) {
	jar, err := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
	if err != nil {
		return nil, err
	}
	client := http.Client{Transport: j, CheckRedirect: checkRedirect, Jar: jar}
	return client.Do(req)
}

func (j *journey) RoundTrip(req *http.Request) (*http.Response, error) {
	proxy, err := j.proxy(req)
	if err != nil {
		return nil, err
	}
	if j.public && slices.ContainsFunc(j.addresses(req), private) {
		return nil, errPrivate
	}
	switch {
	case proxy != nil:
		resp, err := j.anywhere.RoundTrip(req)
		if err == nil && resp.Header.Get("Location") != "" {
			j.public = j.metPublic(req)
		}
		return resp, err
	case j.public:
		return j.publicOnly.RoundTrip(req)
	}
	return j.anywhere.RoundTrip(req.WithContext(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
		GotConn: func(got httptrace.GotConnInfo) { j.public = !private(peer(got.Conn)) },
	})))
}

// metPublic reports whether a public server has answered, up to and including req.
// Only a proxy sees the address behind it, so there this goes by the name.
func (j *journey) metPublic(req *http.Request) bool {
	if proxy, _ := j.proxy(req); j.public || proxy == nil {
		return j.public
	}
	addresses := j.addresses(req)
	return len(addresses) == 0 || slices.ContainsFunc(addresses, func(a netip.Addr) bool { return !private(a) })
}

// addresses returns none for an unknown name, which a proxy may still know.
func (j *journey) addresses(req *http.Request) []netip.Addr {
	addresses, _ := j.lookup(req.Context(), "ip", req.URL.Hostname())
	return addresses
}

func peer(conn net.Conn) netip.Addr {
	address, _ := netip.ParseAddrPort(conn.RemoteAddr().String()) // the zero address counts as private
	return address.Addr()
}

// private reports whether an address is anything but a host on the internet.
func private(a netip.Addr) bool {
	a = a.Unmap()
	return !a.IsGlobalUnicast() || a.IsPrivate() ||
		netip.MustParsePrefix("0.0.0.0/8").Contains(a) || // "this network", RFC 1122
		netip.MustParsePrefix("100.64.0.0/10").Contains(a) // carriers and VPNs, RFC 6598
}
