package httpx

import (
	"io"
	"net/http"
	"net/url"
	"testing"
	"time"
)

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 3, 10, 9, 30, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"":                              0,
		"soon":                          0,
		"-5":                            0,
		"NaN":                           0,
		"120":                           2 * time.Minute,
		"0.5":                           500 * time.Millisecond,
		"99999999999999999999":          24 * time.Hour,
		"Tue, 10 Mar 2026 09:45:00 GMT": 15 * time.Minute,
		"Tue, 10 Mar 2026 09:00:00 GMT": 0,
		"Tue, 10 Mar 2099 09:00:00 GMT": 24 * time.Hour,
	} {
		if got := RetryAfter(http.Header{"Retry-After": {value}}, now); got != want {
			t.Errorf("RetryAfter(%q) = %v, want %v", value, got, want)
		}
	}
}

func TestRedact(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.example/internationalpolitics/rss.xml":            "https://a.example/internationalpolitics/rss.xml",
		"https://ann:pw@a.example:8443/rss#pw":                       "https://a.example:8443/rss",
		"https://token@a.example/rss":                                "https://a.example/rss",
		"https://a.example/?feed=rss2&Auth=pw;k=pw&pw":               "https://a.example/?feed=rss2&Auth=xxxxx&k=xxxxx&xxxxx",
		"https://a.example/private/9f86d081884c7d659a2f.rss":         "https://a.example/private/xxxxx.rss",
		"https://a.example/123e4567-e89b-12d3-a456-426614174000/rss": "https://a.example/xxxxx/rss",
		"https://ann:p w@a.example/":                                 invalid,
		"ann:pw@a.example/rss":                                       invalid,
	} {
		if got := Redact(address); got != want {
			t.Errorf("Redact(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestOriginAndCauseDropThePath(t *testing.T) {
	const address = "https://ann:pw@a.example/hook/secret?k=v"
	if got := Origin(address); got != "https://a.example" {
		t.Errorf("Origin = %q", got)
	}
	if got := Cause(&url.Error{Op: "Post", URL: address, Err: io.EOF}); got.Error() != "EOF" {
		t.Errorf("Cause = %q", got)
	}
}
