package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

// A hookTrial has a config with one Slack hook, ops, which refuses until it is mended.
type hookTrial struct {
	*testing.T
	config, db string
	mended     atomic.Bool
	received   chan string
}

func newHookTrial(t *testing.T) *hookTrial {
	t.Helper()
	t.Parallel()
	dir := t.TempDir()
	h := &hookTrial{T: t, config: filepath.Join(dir, "config.yaml"), db: filepath.Join(dir, "hooks.db"), received: make(chan string, 8)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Method != http.MethodPost || !h.mended.Load() {
			http.Error(w, "no_service at "+r.URL.Path, http.StatusNotFound)
			return
		}
		h.received <- string(body)
	}))
	t.Cleanup(server.Close)
	config := fmt.Sprintf("db: %s\nfeeds: ['%s/feed']\nhooks:\n- {name: ops, preset: slack, url: '%[2]s/services/hush'}\n", h.db, server.URL)
	if err := os.WriteFile(h.config, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	return h
}

// expect runs a hooks command, and checks its status and what it prints.
func (h *hookTrial) expect(args string, succeeds bool, pattern string) {
	h.Helper()
	out, err := exec.CommandContext(h.Context(), "trackerd", append(strings.Fields("hooks "+args), "--config", h.config)...).CombinedOutput()
	if (err == nil) != succeeds || !regexp.MustCompile(pattern).Match(out) || strings.Contains(string(out), "hush") {
		h.Fatalf("hooks %s: %v; want %s and no secret in:\n%s", args, err, pattern, out)
	}
}

func TestHooksTest(t *testing.T) {
	h := newHookTrial(t)
	h.expect("test", false, `ops \(slack\): HTTP 404 Not Found: no_service`)
	h.expect("test opps", false, `"opps" is not one of ops`)
	h.mended.Store(true)
	h.expect("test OPS", true, `ops \(slack\): sent`)
	if body := <-h.received; !strings.Contains(body, "This is a test") {
		t.Errorf("got %s", body)
	}
}

func TestHooksPreview(t *testing.T) {
	h := newHookTrial(t)
	replayed(t, eventfulNews(), "--db", h.db)
	h.expect("preview ops", true, `(?s)New: [^\n]*flood.*Read it at outlet.*a day`)
	h.expect("preview ops --publishers 11 --type emerged", true, `New: [^\n]*\n\d+ articles from 11 publishers by now`)
	h.expect("preview ops --publishers 99", true, `^From .*: events 0, messages 0`)
	h.expect("preview --type closed --preset webhook --json --since 2h", true, `^(\{.*window.closed.*\n){3}From`)
	h.expect("preview --type closed", false, `only the preset webhook`)
	h.expect("preview --desk nwes", false, `no history of a desk "nwes"`)
	h.expect("preview --type new", false, `"new" is not an event type`)
	if len(h.received) > 0 {
		t.Error("a preview sent something")
	}
}

func TestRefusalsAreListedAndResentThroughTheDaemon(t *testing.T) {
	h := newHookTrial(t)
	db, err := store.Open(h.db, store.Write)
	if err != nil {
		t.Fatal(err)
	}
	for i, headline := range []string{"Dam bursts", "Port closes"} {
		event := lineage.Event{Type: lineage.Emerged, Data: lineage.Data{Report: &lineage.Report{Headline: headline}}}
		if err := db.Refuse(store.Refusal{Sink: "ops", Position: uint64(i + 1), At: time.Now(), Reason: "HTTP 410 Gone", Event: event}); err != nil {
			t.Fatal(err)
		}
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}

	daemon := exec.CommandContext(t.Context(), "trackerd", "run", "--config", h.config, "--listen", "127.0.0.1:0")
	stdout, _ := daemon.StdoutPipe()
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = daemon.Wait() }) // the test's context has killed it
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		t.Fatal(err)
	}

	h.expect("list", true, `(?s)ops +slack +0 +2 .*ops +1 .*Dam bursts +HTTP 410 Gone.*ops +2 .*Port closes`)
	h.expect("resend ops 3", false, `no such refused delivery`)
	h.expect("dismiss ops 1", true, `1 dismissed`)
	h.mended.Store(true)
	h.expect("resend", true, `1 queued`)
	if body := <-h.received; !strings.Contains(body, "Port closes") || strings.Contains(body, "Dam") {
		t.Errorf("got %s", body)
	}
}
