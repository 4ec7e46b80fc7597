package notify

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func TestASampleIsSignedAndNeverARepeat(t *testing.T) {
	ids := make(chan string, 2)
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if err := must(standardwebhooks.NewWebhook(testSecret)).Verify(must(io.ReadAll(r.Body)), r.Header); err != nil {
			t.Error(err)
		}
		if got := r.Header.Get("Authorization"); got != "Bearer key" {
			t.Errorf("Authorization: %s", got)
		}
		ids <- r.Header.Get("Webhook-Id")
	})
	hook := checked(Hook{URL: Secret(server.URL), Secret: testSecret, Token: "key"})
	if err := errors.Join(hook.Test(t.Context()), hook.Test(t.Context())); err != nil {
		t.Fatal(err)
	}
	if a, b := <-ids, <-ids; a == b || strings.Contains(a, ".") {
		t.Errorf("ids %s and %s", a, b)
	}
}

func TestRepliesAreExplainedAndJudged(t *testing.T) {
	for _, test := range []struct {
		status     int
		body, want string
		final      bool
	}{
		{302, "", "HTTP 302 Found: redirects are not followed; check the hook's url", true},
		{400, `{"ok":false,"description":"Bad Request: chat not found"}`, "HTTP 400 Bad Request: Bad Request: chat not found", true},
		{400, `{"ok":false,"description":"Bad Request: group chat was upgraded to a supergroup chat","parameters":{"migrate_to_chat_id":-1004503599627370}}`,
			"HTTP 400 Bad Request: set the hook's chat to -1004503599627370, since the group has become a supergroup", true},
		{403, `{"code":40301,"http":403,"error":"forbidden"}`, "HTTP 403 Forbidden: forbidden", true},
		{404, `{"message":"Unknown Webhook","code":10015}`, "HTTP 404 Not Found: Unknown Webhook", true},
		{404, "no_service\x1b[2J\n", "HTTP 404 Not Found: no_service[2J", true},
		{408, "", "HTTP 408 Request Timeout", false},
		{429, "", "HTTP 429 Too Many Requests", false},
		{502, "<html><h1>Bad Gateway</h1></html>", "HTTP 502 Bad Gateway", false},
	} {
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/hook" {
				w.Header().Set("Location", "/login")
				w.WriteHeader(test.status)
				must(io.WriteString(w, test.body))
			}
		})
		err := checked(Hook{Preset: Slack, URL: Secret(server.URL + "/hook")}).Test(t.Context())
		if reply, ok := errors.AsType[*rejection](err); !ok || reply.Error() != test.want || reply.final() != test.final {
			t.Errorf("got %v, want %s with final = %v", err, test.want, test.final)
		}
	}
}

func TestDiscordGetsItsOwnFormOfUserAgent(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !regexp.MustCompile(`^DiscordBot \(https://[^ ,()]+, [^ ,()]+\)$`).MatchString(r.UserAgent()) {
			http.Error(w, r.UserAgent(), http.StatusForbidden)
		}
	})
	if err := checked(Hook{Preset: Discord, URL: Secret(server.URL)}).Test(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestNothingShowsASecret(t *testing.T) {
	echo := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprint(r.URL, " ", r.Header.Get("Authorization"), " ", r.URL.Query()), http.StatusNotFound)
	})
	hangUp := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for _, base := range []string{echo.URL, hangUp.URL} {
		for _, preset := range Presets() {
			for _, token := range []Secret{"", "1:hush-token"} {
				address := strings.Replace(base, "//", "//me:hush@", 1) + "/bot/hush-path?chat_id=1&key=hush-query"
				hook := checked(Hook{Preset: preset, URL: Secret(address), Token: token, Secret: testSecret})
				shown := fmt.Sprintf("%v %+v %#v %s %s", hook.Test(t.Context()), hook, hook, encode(hook), must(hook.Preview(stories(1))))
				for _, secret := range []string{"hush", "whsec", "bWU6aHVzaA"} { // the last is me:hush, as Basic sends it
					if strings.Contains(shown, secret) {
						t.Errorf("%s is in %s", secret, shown)
					}
				}
			}
		}
	}
}
