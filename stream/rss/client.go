package rss

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/trackerd/trackerd/internal/httpx"
)

const accept = "application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"

// A Client fetches feeds. Share one among all desks, so that its limit for each
// host holds across them. It is safe for concurrent use.
type Client struct {
	userAgent  string
	transports *transports
	limiter    *limiter
}

// NewClient returns a client that names itself as this version of trackerd, and
// honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
func NewClient(version string) *Client {
	return newClient(version, network{
		dial:   dial,
		lookup: net.DefaultResolver.LookupNetIP,
		proxy:  http.ProxyFromEnvironment,
	})
}

func newClient(version string, n network) *Client {
	return &Client{
		userAgent:  "trackerd/" + strings.Trim(version, "v()") + " (feed reader; +https://github.com/trackerd/trackerd)",
		transports: newTransports(n),
		limiter:    newLimiter(),
	}
}

// Fetch reads the feed at an address, or the one that a page there advertises.
// An empty user agent is trackerd's own. An error quotes no address.
func (c *Client) Fetch(ctx context.Context, address, userAgent string) (*Feed, error) {
	return c.Preview(ctx, Subscription{URL: address}, userAgent)
}

// Preview is Fetch under the rules by which a subscription would be polled.
func (c *Client) Preview(ctx context.Context, s Subscription, userAgent string) (*Feed, error) {
	r, err := c.get(ctx, query{Subscription: s, userAgent: userAgent, discover: true})
	if err == nil {
		r.feed.Title = s.safeTitle(r.feed.Title)
	}
	return r.feed, err
}

// A query says how to ask for a subscription's feed.
type query struct {
	Subscription
	userAgent string
	validators
	discover   bool           // a page may lead to the feed
	advertised advertisedFeed // where one led before
}

// validators are what a server needs to answer "not modified".
type validators struct{ etag, lastModified string }

// An advertisedFeed is the address of a feed, as a page gave it.
type advertisedFeed struct {
	address string
	public  bool // a public server served the page, or redirected to it
}

type reply struct {
	feed *Feed // nil when not modified
	validators
	advertised advertisedFeed
	freshFor   time.Duration
	retryAfter time.Duration // comes with an error
}

// get asks for a feed. If the answer is a page that advertises one, it asks once more.
func (c *Client) get(ctx context.Context, q query) (reply, error) {
	r, err := c.ask(ctx, q)
	if q.discover && r.advertised != q.advertised {
		q.advertised = r.advertised
		q.validators = validators{}
		return c.ask(ctx, q)
	}
	return r, err
}

func (c *Client) ask(ctx context.Context, q query) (reply, error) {
	r := reply{validators: q.validators, advertised: q.advertised}
	req, err := c.request(q)
	if err != nil {
		return r, err
	}
	permit, err := c.limiter.wait(ctx, strings.ToLower(req.URL.Hostname()))
	if err != nil {
		return r, err
	}
	defer permit.end()

	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	chain := &requestChain{transports: c.transports, public: q.advertised.public || q.PublicOnly, strict: q.PublicOnly}
	resp, err := chain.do(req.WithContext(ctx))
	if q.PublicOnly && errors.Is(err, errPrivate) {
		return r, ErrNotPublic
	}
	if err != nil {
		return r, explainRequestError(err)
	}
	defer resp.Body.Close()
	r.freshFor = httpx.FreshFor(resp.Header)
	switch {
	case resp.StatusCode == http.StatusNotModified && q.validators != validators{}:
		return r, nil
	case resp.StatusCode/100 != 2:
		r.retryAfter = httpx.RetryAfter(resp.Header, time.Now())
		return r, statusError(resp.StatusCode)
	}
	data, err := readBody(resp.Body)
	if err != nil {
		return r, explainRequestError(err)
	}
	permit.keep()
	r.validators = validators{resp.Header.Get("ETag"), resp.Header.Get("Last-Modified")}
	r.feed, err = parse(data, provenance{resp.Header.Get("Content-Type"), resp.Request.URL, q.Key()}, time.Now())
	if page, ok := errors.AsType[pageError](err); ok && page.feed != "" {
		r.advertised = advertisedFeed{page.feedAt(resp.Request.URL), chain.publicAnswered(resp.Request)}
	}
	return r, err
}

// readBody also unpacks a file such as news.xml.gz, which has no Content-Encoding.
func readBody(body io.Reader) ([]byte, error) {
	data, err := readLimited(body)
	if err != nil || !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return data, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return readLimited(unzipped)
}

func (c *Client) request(q query) (*http.Request, error) {
	listed, err := parseURL(q.URL)
	if err != nil {
		return nil, err
	}
	target, err := parseURL(cmp.Or(q.advertised.address, q.URL))
	if err != nil {
		return nil, errors.New("the page advertises a feed at an invalid address")
	}
	// As a header, credentials follow a redirect within the site, and cannot
	// reach an article by way of a relative link.
	target.User = nil
	req := &http.Request{Method: http.MethodGet, URL: target, Header: http.Header{}}
	if user := listed.User; user != nil && target.Scheme == listed.Scheme && target.Host == listed.Host {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
	}
	req.Header.Set("User-Agent", cmp.Or(q.userAgent, c.userAgent))
	req.Header.Set("Accept", accept)
	if q.etag != "" {
		req.Header.Set("If-None-Match", q.etag)
	}
	if q.lastModified != "" {
		req.Header.Set("If-Modified-Since", q.lastModified)
	}
	return req, nil
}

func parseURL(address string) (*url.URL, error) {
	address, err := CheckURL(address)
	if err != nil {
		return nil, err
	}
	return url.Parse(address)
}

// statusError puts an HTTP status in plain words.
func statusError(status int) error {
	what := "the server sent no feed"
	switch {
	case status == http.StatusUnauthorized:
		what = "the feed needs a valid user and password in its URL"
	case status == http.StatusForbidden:
		what = "the server refuses access"
	case status == http.StatusNotFound, status == http.StatusGone:
		what = "there is no feed at this address; look for a new one on the site"
	case status == http.StatusTooManyRequests:
		what = "the server asks to be polled less often"
	case status >= http.StatusInternalServerError:
		what = "the server has a fault"
	}
	return fmt.Errorf("%s (%s)", what, strings.TrimSpace(fmt.Sprint("HTTP ", status, " ", http.StatusText(status))))
}

// explainRequestError puts a failed request in plain words that quote no URL.
func explainRequestError(err error) error {
	err = httpx.Cause(err)
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("the host %s cannot be found: %s", lookup.Name, lookup.Err)
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the server's certificate is not trusted: %w", certificate.Err)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded), os.IsTimeout(err):
		return fmt.Errorf("the feed did not arrive within %v", requestTimeout)
	case errors.Is(err, syscall.ECONNREFUSED):
		return errors.New("the server refused the connection")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return errors.New("the connection closed before the whole feed arrived")
	case strings.Contains(err.Error(), "Location header"): // net/http quotes it, and it may echo a key
		return errors.New("the server redirects to an invalid address")
	}
	return err
}
