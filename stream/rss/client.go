package rss

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/trackerd/trackerd/internal/httpx"
)

const (
	timeout = 30 * time.Second // for a whole request, with its redirects and body
	accept  = "application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
)

// A Client fetches feeds. Share one among all desks, so that its limit for each
// host holds across them. It is safe for concurrent use.
type Client struct {
	userAgent string
	routes    *routes
	turns     *turns
}

// NewClient returns a client that names itself as this version of trackerd, and
// honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
func NewClient(version string) *Client {
	return newClient(version, network{
		dial:   new(net.Dialer).DialContext,
		lookup: net.DefaultResolver.LookupNetIP,
		proxy:  http.ProxyFromEnvironment,
	})
}

func newClient(version string, n network) *Client {
	return &Client{
		userAgent: "trackerd/" + strings.Trim(version, "v()") + " (feed reader; +https://github.com/trackerd/trackerd)",
		routes:    newRoutes(n),
		turns:     newTurns(),
	}
}

// Fetch reads the feed at an address. An error names it without its
// credentials, and wraps the cause in plain words.
func (c *Client) Fetch(ctx context.Context, address string) (*Feed, error) {
	r, err := c.get(ctx, address, validators{})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", httpx.Redact(address), err)
	}
	return r.feed, nil
}

// validators are what a server needs to answer "not modified".
type validators struct{ etag, lastModified string }

type reply struct {
	feed *Feed // nil when not modified
	validators
	retryAfter time.Duration // comes with an error
}

func (c *Client) get(ctx context.Context, address string, known validators) (reply, error) {
	req, err := c.request(address, known)
	if err != nil {
		return reply{}, err
	}
	turn, err := c.turns.wait(ctx, strings.ToLower(req.URL.Hostname()))
	if err != nil {
		return reply{}, err
	}
	defer turn.end()

	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	resp, err := c.routes.do(req.WithContext(ctx))
	if err != nil {
		return reply{}, explain(err)
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode == http.StatusNotModified && known != validators{}:
		return reply{validators: known}, nil
	case resp.StatusCode/100 != 2:
		return reply{retryAfter: httpx.RetryAfter(resp.Header, time.Now())}, refusal(resp.StatusCode)
	}
	data, err := readLimited(resp.Body)
	if err != nil {
		return reply{}, explain(err)
	}
	turn.keep()
	feed, err := parse(data, resp.Header.Get("Content-Type"), resp.Request.URL, time.Now())
	return reply{feed: feed, validators: validators{resp.Header.Get("ETag"), resp.Header.Get("Last-Modified")}}, err
}

func (c *Client) request(address string, known validators) (*http.Request, error) {
	address, err := CheckURL(address)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequest(http.MethodGet, address, nil) //nolint:noctx // its timeout starts with its turn
	if err != nil {
		return nil, httpx.Cause(err)
	}
	// As a header, credentials follow a redirect within the site, and cannot
	// reach an article by way of a relative link.
	if user := req.URL.User; user != nil {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
		req.URL.User = nil
	}
	req.Header.Set("User-Agent", c.userAgent)
	req.Header.Set("Accept", accept)
	if known.etag != "" {
		req.Header.Set("If-None-Match", known.etag)
	}
	if known.lastModified != "" {
		req.Header.Set("If-Modified-Since", known.lastModified)
	}
	return req, nil
}

// refusal puts an HTTP status in plain words.
func refusal(status int) error {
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

// explain puts a failed request in plain words that quote no URL.
func explain(err error) error {
	err = httpx.Cause(err)
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("the host %s cannot be found: %s", lookup.Name, lookup.Err)
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the server's certificate is not trusted: %w", certificate.Err)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded), os.IsTimeout(err):
		return fmt.Errorf("the feed did not arrive within %v", timeout)
	case errors.Is(err, syscall.ECONNREFUSED):
		return errors.New("the server refused the connection")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return errors.New("the connection closed before the whole feed arrived")
	case strings.Contains(err.Error(), "Location header"): // net/http quotes it, and it may echo a key
		return errors.New("the server redirects to an invalid address")
	}
	return err
}
