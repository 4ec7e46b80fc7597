package notify

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"go.uber.org/zap/zaptest"
)

type postedAlert struct {
	Annotations map[string]string `json:"annotations"`
	StartsAt    time.Time         `json:"startsAt"`
	EndsAt      time.Time         `json:"endsAt"`
}

func alertsIn(c call) (alerts []postedAlert) {
	must(0, json.Unmarshal(c.body, &alerts))
	return alerts
}

func TestAnAlertIsRepeatedForItsHourThroughARestart(t *testing.T) {
	withFixture(t, func(r *fixture) {
		hook := Hook{Preset: Alertmanager, URL: "http://receiver"}
		r.set(hook)
		r.raise(story("a"))
		r.after(10 * time.Minute)
		r.hooks.Close()
		r.set(hook)

		calls := r.after(3 * time.Hour)
		first, last := calls[0], calls[len(calls)-1]
		for i, c := range calls[1:] {
			if string(c.body) != string(first.body) || *c.url != *first.url || c.at.Sub(calls[i].at) > 3*time.Minute {
				r.Fatalf("after %v, %s got %s", c.at.Sub(calls[i].at), c.url, c.body)
			}
		}
		if left := alertsIn(first)[0].EndsAt.Sub(last.at); left <= 0 || left > 3*time.Minute {
			r.Errorf("the last of %d posts came %v before the alert's end", len(calls), left)
		}
		if kept := must(r.db.Firing("receiver", time.Time{})); len(kept) > 0 {
			r.Errorf("%d alerts that have ended are kept", len(kept))
		}
	})
}

func TestALaterEventTakesThePlaceOfItsAlert(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.set(Hook{Preset: Alertmanager, URL: "http://receiver"})
		later := story("a")
		later.Data.Headline = "Dam is mended"
		r.raise(story("a"), later)
		calls := r.after(time.Minute)
		if alerts := alertsIn(calls[len(calls)-1]); len(calls) < 3 || len(alerts) != 1 || !strings.Contains(alerts[0].Annotations["summary"], "mended") {
			r.Errorf("the last of %d posts has %+v", len(calls), alerts)
		}
	})
}

func TestAnAlertOutlastsALongOutageOfAlertmanager(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.set(Hook{Preset: Alertmanager, URL: "http://receiver"})
		r.raise(story("a"))
		r.answerWith(status(http.StatusBadGateway))
		r.after(5 * time.Hour)
		r.answerWith(nil)
		calls := r.after(time.Minute)
		if left := time.Until(alertsIn(calls[len(calls)-1])[0].EndsAt); left < 55*time.Minute || left > time.Hour {
			r.Errorf("the alert has %v left", left)
		}
	})
}

// startAlertmanager runs a real one, which notifies a URL after groupWait.
func startAlertmanager(t *testing.T, dir, address, notify string, groupWait time.Duration) (kill func()) {
	const program = "prometheus-alertmanager"
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
		t.Skip(program, "is not installed")
	}
	config := filepath.Join(dir, "alertmanager.yml")
	must(0, os.WriteFile(config, fmt.Appendf(nil,
		"{route: {receiver: pager, group_wait: %ds}, receivers: [{name: pager, webhook_configs: [{url: %q}]}]}", groupWait/time.Second, notify), 0o600))
	cmd := exec.CommandContext(t.Context(), program,
		"--config.file="+config, "--storage.path="+dir, "--web.listen-address="+address, "--cluster.listen-address=", "--log.level=warn")
	cmd.Stderr = t.Output()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() } // which fail when called again
	t.Cleanup(kill)
	return kill
}

func TestARealAlertmanagerThatRestartsDuringGroupWaitStillPages(t *testing.T) {
	paged := make(chan string, 100)
	pager := serve(t, func(_ http.ResponseWriter, r *http.Request) { paged <- string(must(io.ReadAll(r.Body))) })
	probe := must(net.Listen("tcp", "127.0.0.1:0"))
	dir, address := t.TempDir(), probe.Addr().String()
	must(0, probe.Close())
	kill := startAlertmanager(t, dir, address, pager.URL, 30*time.Minute)

	db := openStore(t)
	hooks := NewHooks(db, zaptest.NewLogger(t))
	hooks.repeatEvery = 100 * time.Millisecond
	defer hooks.Close()
	must(0, hooks.Set([]Hook{checked(Hook{Preset: Alertmanager, URL: Secret("http://" + address)})}))
	commit(t, db, false, story("Tarnwick"))

	// Another process obeys no fake clock.
	poll, giveUp := time.Tick(50*time.Millisecond), time.After(2*time.Minute)
	for must(db.Sinks())[0].Delivered == 0 {
		select {
		case <-poll:
		case <-giveUp:
			t.Fatalf("Alertmanager took no alert: %+v", must(db.Sinks()))
		}
	}
	kill()
	startAlertmanager(t, dir, address, pager.URL, time.Second)
	select {
	case page := <-paged:
		if !strings.Contains(page, `"status":"firing"`) || !strings.Contains(page, "Dam bursts above Tarnwick") {
			t.Errorf("the pager got %s", page)
		}
	case <-giveUp:
		t.Error("nobody was paged")
	}
}
