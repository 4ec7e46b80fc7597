// Package httpx holds what trackerd's HTTP clients share: waiting as a server
// asks, and keeping the secrets in a URL out of logs and errors.
package httpx

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// longestWait keeps a mistaken Retry-After from silencing a feed or hook for good.
const longestWait = 24 * time.Hour

// RetryAfter returns the wait that a response asks for, in seconds or as a
// date (RFC 9110, 10.2.3). It is zero when none is asked, and at most a day.
func RetryAfter(h http.Header, now time.Time) time.Duration {
	value := h.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, longestWait.Seconds()) * float64(time.Second))
	}
	if at, err := http.ParseTime(value); err == nil {
		return min(max(at.Sub(now), 0), longestWait)
	}
	return 0
}

// FreshFor returns how much of its max-age a response has left (RFC 9111, 4.2).
func FreshFor(h http.Header) time.Duration {
	var maxAge uint64
	for directive := range strings.SplitSeq(strings.ToLower(strings.Join(h.Values("Cache-Control"), ",")), ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(directive), "="); {
		case name == "no-store", name == "no-cache" && value == "":
			return 0
		case name == "max-age":
			maxAge, _ = strconv.ParseUint(strings.Trim(value, `"`), 10, 31) // zero if invalid, and the largest if too large
		}
	}
	age, _ := strconv.ParseUint(h.Get("Age"), 10, 31)
	return time.Duration(maxAge-min(age, maxAge)) * time.Second
}

// Cause returns err without the URL that net/http and net/url quote in it.
func Cause(err error) error {
	if quoted, ok := errors.AsType[*url.Error](err); ok {
		return Cause(quoted.Err)
	}
	return err
}

// Origin returns only the scheme and host of a URL, since any other part of it
// may be a secret.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return "(invalid URL)"
	}
	return u.Scheme + "://" + u.Host
}
