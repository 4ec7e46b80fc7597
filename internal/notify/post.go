package notify

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/internal/httpx"
)

const (
	timeout      = 20 * time.Second // Standard Webhooks advises 15 to 30
	longestReply = 64 << 10
	longestPause = time.Hour // a mistaken Retry-After must not silence a hook for longer
)

// newClient returns a client that follows no redirect: that would turn the POST
// into a GET, and count an alert as delivered that nobody received.
func newClient() *http.Client {
	return &http.Client{
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// A rejection is a reply that is not a success.
type rejection struct {
	reason  string // its status and the service's own words, with no secrets
	verdict verdict
	pause   time.Duration // how long it asked us to stay away
}

func (r *rejection) Error() string { return r.reason }

// final reports whether the same request would only be rejected again.
func (r *rejection) final() bool { return r.verdict == refuse || r.verdict == stop }

// post makes one attempt. Its error holds no secret.
func (h Hook) post(ctx context.Context, client *http.Client, r request) error {
	req, err := h.sign(ctx, r)
	if err != nil {
		return errors.New(h.scrub(httpx.Cause(err).Error()))
	}
	resp, err := client.Do(req)
	if err != nil {
		return errors.New(h.scrub(httpx.Cause(err).Error()))
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, longestReply)) // the status alone decides
	if resp.StatusCode/100 == 2 {
		return nil
	}
	return h.reject(resp, body)
}

func (h Hook) reject(resp *http.Response, body []byte) *rejection {
	var reply struct {
		Description string  `json:"description"` // Telegram
		Message     string  `json:"message"`     // Discord
		Error       string  `json:"error"`       // ntfy
		RetryAfter  float64 `json:"retry_after"` // Discord
		Parameters  struct {
			RetryAfter float64 `json:"retry_after"`
			NewChat    int64   `json:"migrate_to_chat_id"`
		} `json:"parameters"` // Telegram
	}
	_ = json.Unmarshal(body, &reply) // other replies are quoted whole
	text := cmp.Or(reply.Description, reply.Message, reply.Error, string(body))
	switch {
	case resp.StatusCode/100 == 3:
		text = "redirects are not followed; check the hook's url"
	case reply.Parameters.NewChat != 0:
		text = fmt.Sprintf("set the hook's chat to %d, since the group has become a supergroup", reply.Parameters.NewChat)
	case strings.HasPrefix(strings.TrimSpace(text), "<"):
		text = "" // a proxy's HTML page says no more than its status
	}
	r := &rejection{
		reason:  strings.TrimSpace(fmt.Sprintf("HTTP %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))),
		verdict: h.Preset.judge(resp.StatusCode),
	}
	if text := clip(h.scrub(text), 200); text != "" {
		r.reason += ": " + text
	}
	asked := min(max(reply.RetryAfter, reply.Parameters.RetryAfter), longestPause.Seconds())
	r.pause = min(max(time.Duration(asked*float64(time.Second)), httpx.RetryAfter(resp.Header, time.Now())), longestPause)
	if r.pause > 0 && r.verdict == refuse {
		r.verdict = tryAgain
	}
	return r
}

// scrub removes the hook's secrets from text, since servers quote the path or
// the credentials that they did not like.
func (h Hook) scrub(text string) string {
	target, _ := webURL(string(h.URL))
	password, _ := target.User.Password()
	secrets := []string{target.RawQuery, string(h.Token), password, strings.TrimPrefix(string(h.Secret), "whsec_")}
	if target.User != nil {
		secrets = append(secrets, base64.StdEncoding.EncodeToString([]byte(target.User.Username()+":"+password)))
	}
	if len(target.Path) > 1 {
		secrets = append(secrets, target.EscapedPath(), target.Path)
	}
	parts := append(strings.Split(target.Path, "/"), target.User.Username())
	for _, values := range target.Query() {
		parts = append(parts, values...)
	}
	// A short part, such as "api", is a word of the message rather than a key.
	secrets = append(secrets, slices.DeleteFunc(parts, func(part string) bool { return len(part) < 8 })...)
	for _, secret := range secrets {
		if secret != "" {
			text = strings.NewReplacer(secret, redacted, url.QueryEscape(secret), redacted).Replace(text)
		}
	}
	return text
}
