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
	"strings"
	"syscall"

	"golang.org/x/net/publicsuffix"
)

// The user may list a feed at any address. But once a public server has answered,
// no redirect or advertised feed may lead to a private address, and a
// subscription that is PublicOnly may never reach one.

// ErrNotPublic refuses a subscription that is PublicOnly.
var ErrNotPublic = errors.New("it leads to a private or loopback address, which cannot be added through a shared page; list it in the config file instead")

var (
	errPrivate   = errors.New("a public server leads to a private address, which is refused")
	errUnchecked = errors.New("behind a proxy, an address from a shared page must start with https://, and its name must resolve on this machine; list it in the config file instead")
)

// A network is how the client reaches the outside. Tests supply their own.
type network struct {
	dial   func(ctx context.Context, address string, publicOnly bool) (net.Conn, error)
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
	proxy  func(*http.Request) (*url.URL, error)
}

// dial checks each address just before it connects, since a name's addresses
// may have changed since they were looked up.
func dial(ctx context.Context, address string, publicOnly bool) (net.Conn, error) {
	dialer := net.Dialer{Control: func(_, to string, _ syscall.RawConn) error {
		if publicOnly && isPrivate(hostOf(to)) {
			return errPrivate
		}
		return nil
	}}
	return dialer.DialContext(ctx, "tcp", address)
}

// transports keeps two pools of connections, so that a redirect cannot borrow a
// private connection that was opened for another feed.
type transports struct {
	network
	anywhere, publicOnly *http.Transport
}

func newTransports(n network) *transports {
	r := &transports{network: n, anywhere: &http.Transport{
		Proxy:                  n.proxy,
		DialContext:            func(ctx context.Context, _, address string) (net.Conn, error) { return n.dial(ctx, address, false) },
		ForceAttemptHTTP2:      true,
		TLSHandshakeTimeout:    requestTimeout,
		MaxIdleConns:           maxIdleConns,
		MaxIdleConnsPerHost:    maxHostRequests,
		IdleConnTimeout:        idleConnTimeout,
		MaxResponseHeaderBytes: maxHeaderSize,
	}}
	r.publicOnly = r.anywhere.Clone()
	r.publicOnly.DialContext = func(ctx context.Context, _, address string) (net.Conn, error) { return n.dial(ctx, address, true) }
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

// A requestChain is one request and its redirects.
type requestChain struct {
	*transports
	public bool // a public server has answered
	strict bool // what cannot be shown to be public is refused
}

// do keeps cookies for one request and its redirects, since some sites set one and
// redirect until it comes back.
func (c *requestChain) do(req *http.Request) (*http.Response, error) {
	jar, err := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
	if err != nil {
		return nil, err
	}
	client := http.Client{Transport: c, CheckRedirect: checkRedirect, Jar: jar}
	return client.Do(req)
}

func (c *requestChain) RoundTrip(req *http.Request) (*http.Response, error) {
	proxy, err := c.proxy(req)
	if err != nil {
		return nil, err
	}
	if c.public {
		addresses := c.addresses(req)
		if slices.ContainsFunc(addresses, isPrivate) {
			return nil, errPrivate
		}
		// A proxy looks the name up again, and may be told another address. A
		// private server would then lack the name's certificate.
		if c.strict && proxy != nil && (len(addresses) == 0 || req.URL.Scheme != "https") {
			return nil, errUnchecked
		}
	}
	switch {
	case proxy != nil:
		resp, err := c.anywhere.RoundTrip(req)
		if err == nil && resp.Header.Get("Location") != "" {
			c.public = c.publicAnswered(req)
		}
		return resp, err
	case c.public:
		return c.publicOnly.RoundTrip(req)
	}
	return c.anywhere.RoundTrip(req.WithContext(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
		GotConn: func(got httptrace.GotConnInfo) { c.public = !isPrivate(hostOf(got.Conn.RemoteAddr().String())) },
	})))
}

// publicAnswered reports whether a public server has answered, up to and including req.
// Behind a proxy the server's address is unknown, so its name is looked up.
func (c *requestChain) publicAnswered(req *http.Request) bool {
	if proxy, _ := c.proxy(req); c.public || proxy == nil {
		return c.public
	}
	addresses := c.addresses(req)
	return len(addresses) == 0 || slices.ContainsFunc(addresses, func(a netip.Addr) bool { return !isPrivate(a) })
}

// addresses returns none for an unknown name, which a proxy may still know.
func (c *requestChain) addresses(req *http.Request) []netip.Addr {
	addresses, _ := c.lookup(req.Context(), "ip", req.URL.Hostname())
	return addresses
}

func hostOf(hostPort string) netip.Addr {
	address, _ := netip.ParseAddrPort(hostPort) // the zero address counts as private
	return address.Addr()
}

// reserved are the ranges, beyond those that netip knows, with no host of the internet.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),      // "this network", RFC 1122
	netip.MustParsePrefix("100.64.0.0/10"),  // carriers and VPNs, RFC 6598
	netip.MustParsePrefix("192.0.0.0/24"),   // protocol assignments, RFC 6890
	netip.MustParsePrefix("198.18.0.0/15"),  // benchmarks, RFC 2544
	netip.MustParsePrefix("240.0.0.0/4"),    // future use, RFC 1112
	netip.MustParsePrefix("::/96"),          // IPv4-compatible, RFC 4291
	netip.MustParsePrefix("64:ff9b:1::/48"), // local translation, RFC 8215
	netip.MustParsePrefix("fec0::/10"),      // site-local, RFC 3879
}

// translated addresses end with the IPv4 address that they reach, RFC 6052.
var translated = netip.MustParsePrefix("64:ff9b::/96")

// isPrivate reports whether an address is anything but a host on the internet.
func isPrivate(a netip.Addr) bool {
	a = a.Unmap().WithZone("")
	if translated.Contains(a) {
		a = netip.AddrFrom4([4]byte(a.AsSlice()[12:]))
	}
	return !a.IsGlobalUnicast() || a.IsPrivate() || slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(a) })
}

// PlainlyPrivate reports whether a URL's host is private with no need to look it up.
func PlainlyPrivate(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, err := netip.ParseAddr(u.Hostname())
	return err == nil && isPrivate(ip) || strings.EqualFold(u.Hostname(), "localhost")
}
