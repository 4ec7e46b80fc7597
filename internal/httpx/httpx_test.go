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

func TestFreshFor(t *testing.T) {
	for _, c := range []struct {
		control, age string
		want         time.Duration
	}{
		{"", "", 0},
		{"public, Max-Age=120", "", 2 * time.Minute},
		{`max-age="120"`, "60", time.Minute},
		{"max-age=120", "500", 0},
		{"max-age=120, no-cache", "", 0},
		{"s-maxage=120, max-age=-1", "", 0},
	} {
		if got := FreshFor(http.Header{"Cache-Control": {c.control}, "Age": {c.age}}); got != c.want {
			t.Errorf("%q at the age %q: got %v, want %v", c.control, c.age, got, c.want)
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
