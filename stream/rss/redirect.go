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
	"time"

	"golang.org/x/net/publicsuffix"
)

// The user may list a feed at any address. But once a public server has had a
// say, no redirect or advert may lead to a private one, and a
// subscription that is PublicOnly may never reach one.

const maxRedirects = 10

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
		if publicOnly && private(hostOf(to)) {
			return errPrivate
		}
		return nil
	}}
	return dialer.DialContext(ctx, "tcp", address)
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
		DialContext:            func(ctx context.Context, _, address string) (net.Conn, error) { return n.dial(ctx, address, false) },
		ForceAttemptHTTP2:      true,
		TLSHandshakeTimeout:    timeout,
		MaxIdleConns:           256,
		MaxIdleConnsPerHost:    perHost,
		IdleConnTimeout:        90 * time.Second,
		MaxResponseHeaderBytes: 256 << 10,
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

// A journey is one request and its redirects.
type journey struct {
	*routes
	public bool // a public server has answered
	strict bool // what cannot be shown to be public is refused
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
	if j.public {
		addresses := j.addresses(req)
		if slices.ContainsFunc(addresses, private) {
			return nil, errPrivate
		}
		// A proxy looks the name up again, and may be told another address. A
		// private server would then lack the name's certificate.
		if j.strict && proxy != nil && (len(addresses) == 0 || req.URL.Scheme != "https") {
			return nil, errUnchecked
		}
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
		GotConn: func(got httptrace.GotConnInfo) { j.public = !private(hostOf(got.Conn.RemoteAddr().String())) },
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

// private reports whether an address is anything but a host on the internet.
func private(a netip.Addr) bool {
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
	return err == nil && private(ip) || strings.EqualFold(u.Hostname(), "localhost")
}
