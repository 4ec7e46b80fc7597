// Package httpx holds what trackerd's HTTP clients share: waiting as a server
// asks, and keeping the secrets in a URL out of logs and errors.
package httpx

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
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

// Cause returns err without the URL that net/http and net/url quote in it.
func Cause(err error) error {
	if quoted, ok := errors.AsType[*url.Error](err); ok {
		return Cause(quoted.Err)
	}
	return err
}

const (
	mask    = "xxxxx"
	invalid = "(invalid URL)"
)

// Origin returns only the scheme and host of a URL whose whole path may be a
// secret, as a webhook's is.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return invalid
	}
	return u.Scheme + "://" + u.Host
}

// harmless are the query parameters that only choose among a site's feeds.
// Secrets go by too many names to list those instead.
var harmless = []string{
	"cat", "category", "ceid", "channel", "channel_id", "edition", "feed", "format", "gl", "hl", "lang",
	"language", "limit", "output", "outputtype", "page", "q", "query", "section", "tag", "topic", "type",
}

// pathToken matches what may be a key in a path: a UUID, or a long unbroken run.
var pathToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|\w{16,}`)
})

// Redact returns a URL that people can still recognise, without its user,
// password, unknown query values, or anything in its path that looks like a key.
func Redact(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return invalid
	}
	shown := u.Scheme + "://" + u.Host + pathToken().ReplaceAllStringFunc(u.EscapedPath(), func(run string) string {
		if run == strings.ToLower(run) && !strings.ContainsAny(run, "0123456789") {
			return run // a long word
		}
		return mask
	})
	if u.RawQuery == "" {
		return shown
	}
	pairs := strings.Split(strings.ReplaceAll(u.RawQuery, ";", "&"), "&")
	for i, pair := range pairs {
		switch name, _, named := strings.Cut(pair, "="); {
		case !named:
			pairs[i] = mask
		case !slices.Contains(harmless, strings.ToLower(name)):
			pairs[i] = name + "=" + mask
		}
	}
	return shown + "?" + strings.Join(pairs, "&")
}
