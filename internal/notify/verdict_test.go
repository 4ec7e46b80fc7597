package notify

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestAWebhookThatIsMissingForAWhileNeedsNoResend(t *testing.T) {
	for _, code := range []int{http.StatusNotFound, http.StatusUnauthorized, http.StatusForbidden, http.StatusFound} {
		for _, outage := range []time.Duration{time.Minute, time.Hour} {
			withFixture(t, func(r *fixture) {
				r.answerWith(status(code))
				r.set(Hook{URL: receiverURL})
				r.raise(story("a"), story("b"))
				r.after(outage)
				r.answerWith(nil)
				r.after(2 * time.Minute)
				r.expect("a", "b")
			})
		}
	}
}

func TestAnEventThatAFirewallForbidsDoesNotBlockTheRest(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.answerWith(refusing("poison", http.StatusForbidden))
		r.set(Hook{URL: receiverURL})
		r.raise(story("poison"), story("a"))
		r.after(time.Hour)
		r.expect("a")
		if left := must(r.db.Refusals()); len(left) != 1 || left[0].Queued {
			r.Errorf("refusals = %+v", left)
		}
	})
}

func TestAHookThatIsGoneGetsNoMorePostsAndLosesNoAlert(t *testing.T) {
	for preset, code := range map[Preset]int{Webhook: http.StatusGone, Slack: http.StatusGone, Discord: http.StatusNotFound} {
		t.Run(string(preset), func(t *testing.T) {
			withFixture(t, func(r *fixture) {
				hook := Hook{Name: "ops", Preset: preset, URL: receiverURL}
				want := func(posts, refused int) {
					r.Helper()
					if calls := r.after(time.Hour); len(calls) != posts || r.sink().Refused != refused {
						r.Fatalf("%d posts and %d refusals, want %d and %d", len(calls), r.sink().Refused, posts, refused)
					}
				}
				r.answerWith(status(code))
				r.set(hook)
				r.raise(story("a"), story("b"))
				want(1, 2)

				r.hooks.Close()
				r.set(hook)
				r.raise(story("c"))
				want(1, 3)

				must(r.db.Resend("ops", 0))
				want(2, 3)

				must(r.db.Dismiss("ops", 0))
				if sink := r.sink(); !strings.Contains(sink.Error, "the hook is stopped") {
					r.Errorf("sink = %+v", sink)
				}
				r.raise(story("d"))
				want(2, 1)

				r.answerWith(nil)
				hook.URL += "/new"
				r.set(hook)
				r.raise(story("e"))
				want(3, 1)
				must(r.db.Resend("ops", 0))
				want(4, 0)
			})
		})
	}
}

func TestNothingIsQueuedForAHookThatWasRemoved(t *testing.T) {
	withFixture(t, func(r *fixture) {
		kept, removed := Hook{Name: "kept", URL: receiverURL}, Hook{Name: "removed", URL: receiverURL}
		r.answerWith(status(http.StatusBadRequest))
		r.set(kept, removed)
		r.raise(story("a"))
		r.answerWith(nil)
		r.set(kept)

		if n, err := r.db.Resend("", 0); n != 1 || err != nil {
			r.Errorf("resending to all gave %d, %v", n, err)
		}
		r.expect("a")
		for _, name := range []string{"removed", ""} {
			if n, err := r.db.Resend(name, 0); n != 0 || !strings.HasPrefix(fmt.Sprint(err), "removed: the hook was removed") {
				r.Errorf("resending to %q gave %d, %v", name, n, err)
			}
		}
		r.set(kept, removed)
		must(r.db.Resend("removed", 0))
		r.expect("a", "a")
	})
}
