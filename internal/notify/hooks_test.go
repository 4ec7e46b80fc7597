package notify

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

const (
	receiverURL = "http://receiver/hook"
	testSecret  = "whsec_c2VjcmV0LXNlY3JldC1zZWNyZXQtc2VjcmV0"
)

func TestANewHookStartsFromNowAndSkipsACatchUp(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.raise(story("old"))
		r.set(Hook{URL: receiverURL})
		commit(r, r.db, true, story("backlog"))
		r.raise(story("new"))
		r.expect("new")
		if sink := r.sink(); sink.Behind != 0 || sink.Delivered != 1 || sink.Sent.IsZero() {
			r.Errorf("sink = %+v", sink)
		}
	})
}

func TestAnOutageLosesNothingThoughTheSettingsChange(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.answerWith(status(http.StatusServiceUnavailable))
		r.set(Hook{URL: receiverURL + "?key=old"})
		began := time.Now()
		r.raise(story("a"), story("b"))
		tries := r.after(time.Hour)
		if len(tries) < 50 || len(tries) > 85 {
			r.Errorf("%d tries in an hour, want about one a minute", len(tries))
		}
		if sink := r.sink(); !sink.Failing.Equal(began) || sink.Behind != 2 || sink.Error != "HTTP 503 Service Unavailable" {
			r.Errorf("sink = %+v", sink)
		}

		r.hooks.Close()
		r.raise(story("c"))
		r.answerWith(nil)
		r.set(Hook{URL: receiverURL + "?key=new", Secret: testSecret, Token: "new", Filter: Filter{Publishers: 2}})
		r.expect("a", "b", "c")
		first := r.after(0)[len(tries)]
		if first.header.Get("Webhook-Id") != tries[0].header.Get("Webhook-Id") {
			r.Error("the id changed between attempts")
		}
		if err := must(standardwebhooks.NewWebhook(testSecret)).Verify(first.body, first.header); err != nil {
			r.Error(err)
		}
		if sink := r.sink(); !sink.Failing.IsZero() || sink.Error != "" {
			r.Errorf("sink = %+v", sink)
		}
	})
}

func TestAHookThatHangsDelaysNoOther(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.set(Hook{URL: "http://hangs/"}, Hook{URL: receiverURL})
		r.raise(story("a"))
		r.raise(story("b"))
		r.expect("a", "b")
		r.after(timeout)
		if sink := r.sink(); sink.Name != "hangs" || sink.Failures != 1 {
			r.Errorf("sink = %+v", sink)
		}
	})
}

func TestRetryAfterIsHonouredAcrossARestart(t *testing.T) {
	for name, reply := range map[string]struct{ header, body string }{
		"seconds":  {header: "600"},
		"date":     {header: "Sat, 01 Jan 2000 00:10:00 GMT"},
		"discord":  {body: `{"message":"You are being rate limited.","retry_after":599.5,"global":false}`},
		"telegram": {body: `{"ok":false,"error_code":429,"description":"Too Many Requests","parameters":{"retry_after":600}}`},
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, func(r *fixture) {
				r.answerWith(func(w http.ResponseWriter, _ call) {
					w.Header().Set("Retry-After", reply.header)
					w.WriteHeader(http.StatusTooManyRequests)
					must(io.WriteString(w, reply.body))
				})
				r.set(Hook{URL: receiverURL})
				r.raise(story("a"))
				r.answerWith(nil)
				r.after(5 * time.Minute)
				r.hooks.Close()
				r.set(Hook{URL: receiverURL})
				r.after(299 * time.Second)
				r.expect()
				r.after(time.Second)
				r.expect("a")
			})
		})
	}
}

func TestARefusalIsKeptAndCanBeSentAgain(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.set(Hook{URL: receiverURL})
		r.answerWith(func(w http.ResponseWriter, _ call) { http.Error(w, "no such desk", http.StatusBadRequest) })
		r.raise(story("a"), story("b"))
		r.answerWith(nil)
		r.raise(story("c"))
		r.after(time.Hour)
		r.expect("c")
		refusals := must(r.db.Refusals())
		if len(refusals) != 2 || refusals[0].Reason != "HTTP 400 Bad Request: no such desk" || r.sink().Refused != 2 {
			r.Fatalf("refusals = %+v", refusals)
		}

		must(r.db.Resend("", refusals[1].Position))
		r.expect("c", "b")
		if calls := r.after(0); !bytes.Equal(calls[1].body, calls[3].body) || calls[1].header.Get("Webhook-Id") != calls[3].header.Get("Webhook-Id") {
			r.Errorf("resent %s\nfor %s", calls[3].body, calls[1].body)
		}

		r.answerWith(status(http.StatusConflict))
		must(r.db.Resend("receiver", 0))
		r.after(time.Hour)
		if left := must(r.db.Refusals()); len(left) != 1 || left[0].Queued || left[0].Reason != "HTTP 409 Conflict" {
			r.Errorf("refused again, it is %+v", left)
		}
	})
}

func refusing(word string, code int) func(http.ResponseWriter, call) {
	return func(w http.ResponseWriter, c call) {
		if bytes.Contains(c.body, []byte(word)) {
			w.WriteHeader(code)
		}
	}
}

func TestAnEventThatCrashesTheReceiverDoesNotBlockTheRest(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.answerWith(refusing("poison", http.StatusInternalServerError))
		r.set(Hook{URL: receiverURL})
		r.raise(story("poison"), story("a"))
		r.after(4 * time.Minute)
		r.expect("a")
		r.after(time.Hour)
		if left := must(r.db.Refusals()); len(left) != 1 || left[0].Queued || !r.sink().Failing.IsZero() {
			r.Errorf("refusals = %+v, sink = %+v", left, r.sink())
		}
	})
}

func TestAnHourOfCrashesNeedsNoResend(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.answerWith(status(http.StatusInternalServerError))
		r.set(Hook{URL: receiverURL})
		began := time.Now()
		r.raise(story("a"), story("b"))
		r.after(time.Hour)
		if !r.sink().Failing.Equal(began) {
			r.Errorf("sink = %+v", r.sink())
		}
		r.answerWith(nil)
		r.after(2 * time.Minute)
		r.expect("a", "b")
	})
}

func TestABurstIsGroupedAndPaced(t *testing.T) {
	for _, preset := range []Preset{Slack, Discord, Telegram, Ntfy} {
		t.Run(string(preset), func(t *testing.T) {
			withFixture(t, func(r *fixture) {
				r.set(Hook{Preset: preset, URL: "http://receiver/bot1?chat_id=1"})
				events := stories(45)
				r.raise(events...)
				calls := r.after(time.Minute)
				if len(calls) != 5 {
					r.Errorf("%d messages, want 5", len(calls))
				}
				var all string
				for i, c := range calls {
					all += string(c.body)
					if i > 0 && c.at.Sub(calls[i-1].at) < time.Second {
						r.Errorf("message %d came too soon", i)
					}
				}
				for _, e := range events {
					if n := strings.Count(all, e.Data.Headline); n != 1 {
						r.Errorf("%s was sent %d times", e.ID, n)
					}
				}
			})
		})
	}
}

func TestOneBadAlertDoesNotSinkItsBurst(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.answerWith(refusing("poison", http.StatusBadRequest))
		r.set(Hook{Preset: Slack, URL: receiverURL})
		r.raise(story("a"), story("poison"), story("b"))
		before := len(r.after(time.Minute))
		if left := must(r.db.Refusals()); len(left) != 1 || left[0].Event.ID != "poison" || r.sink().Delivered != 2 {
			r.Errorf("refusals = %+v, sink = %+v", left, r.sink())
		}
		r.raise(stories(3)...)
		if n := len(r.after(time.Minute)) - before; n != 1 {
			r.Errorf("the next burst took %d messages", n)
		}
	})
}

func TestAHookThatComesBackIsOwedOnlyWhatItLeft(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.answerWith(status(http.StatusBadGateway))
		r.set(Hook{URL: receiverURL})
		r.raise(story("owed"))
		r.set()
		r.raise(story("while away"))
		r.answerWith(nil)
		r.set(Hook{URL: receiverURL})
		r.raise(story("new"))
		r.expect("owed", "new")
	})
}

func TestUnnamedHooksOnOneHostKeepTheirOwnCursors(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.answerWith(func(w http.ResponseWriter, c call) {
			if c.url.Path == "/second" {
				w.WriteHeader(http.StatusBadGateway)
			}
		})
		r.set(Hook{URL: "http://receiver/first"}, Hook{URL: "http://receiver/second"})
		r.raise(story("a"))
		r.expect("a")
		r.answerWith(nil)
		r.set(Hook{URL: "http://receiver/second"})
		r.after(time.Minute)
		r.expect("a", "a")
	})
}

func TestAMutedTopicIsSilent(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.raise(story("muted"))
		must(0, r.db.SetEdits(map[string]store.Edit{"muted": {Muted: true}}))
		r.set(Hook{URL: receiverURL})
		r.raise(story("muted"), story("loud"))
		r.expect("loud")
		if history := must(Filter{}.History(r.db, 0)); len(history.Events) != 1 {
			r.Errorf("a preview has %d events", len(history.Events))
		}
	})
}

func TestRetentionWaitsForAHookThatIsDown(t *testing.T) {
	withFixture(t, func(r *fixture) {
		r.answerWith(status(http.StatusBadGateway))
		r.set(Hook{URL: receiverURL})
		old, recent := story("old"), story("recent")
		recent.Time = old.Time.Add(72 * time.Hour)
		r.raise(old)
		r.raise(recent)
		prune := func() int {
			for must(r.db.Prune("news", recent.Time)) {
				continue
			}
			return len(must(Filter{}.History(r.db, 0)).Events)
		}
		unsent := prune()
		r.answerWith(nil)
		r.after(time.Minute)
		r.expect("old", "recent")
		if sent := prune(); unsent != 2 || sent != 1 {
			r.Errorf("retention kept %d events while unsent and %d once sent", unsent, sent)
		}
	})
}

func TestAStoreThatCannotBeWrittenRepeatsNothing(t *testing.T) {
	withFixture(t, func(r *fixture) {
		path, hook := filepath.Join(r.TempDir(), "stuck.db"), checked(Hook{URL: receiverURL})
		db := must(store.Open(path, store.Write))
		commit(r, db, false, story("a"))
		if err := errors.Join(db.Join(store.Sink{Name: hook.Name}, true), db.Close()); err != nil {
			r.Fatal(err)
		}
		db = must(store.Open(path, store.Read))
		defer db.Close()
		ctx, cancel := context.WithTimeout(r.Context(), time.Hour)
		defer cancel()
		c := &sender{hook: hook, db: db, client: r.hooks.client}
		followLog(ctx, db, hook.Name, r.hooks.log, c.deliver)
		r.expect("a")
	})
}

func TestFilters(t *testing.T) {
	small, tagged, elsewhere, faded := story("small"), story("tagged"), story("elsewhere"), story("faded")
	small.Data.Publishers, tagged.Data.Tags, elsewhere.Desk, faded.Type = 3, []string{"OIL", "SA"}, "markets", lineage.Faded
	beat := lineage.Event{ID: "beat", Type: lineage.WindowClosed, Time: small.Time, Desk: "news", Data: lineage.Data{Window: &lineage.Summary{}}}
	for want, filter := range map[string]Filter{
		"small tagged elsewhere": {},
		"tagged elsewhere":       {Publishers: 4},
		"tagged":                 {Tags: []string{"gas", "oil"}},
		"elsewhere":              {Desks: []string{"markets"}},
		"":                       {Desks: []string{"markets"}, Tags: []string{"oil"}},
		"faded beat":             {Types: []lineage.Type{lineage.Faded, lineage.WindowClosed}, Publishers: 4},
	} {
		withFixture(t, func(r *fixture) {
			r.set(Hook{URL: receiverURL, Filter: filter})
			r.raise(small, tagged, elsewhere, faded, beat)
			r.expect(strings.Fields(want)...)
			var previewed []string
			for _, e := range must(filter.History(r.db, 0)).Events {
				previewed = append(previewed, e.ID)
			}
			r.expect(previewed...)
		})
	}
}

func BenchmarkWebhookBacklog(b *testing.B) {
	db, c := openStore(b), &sender{hook: checked(Hook{URL: receiverURL, Secret: testSecret})}
	c.db, c.client = db, &http.Client{Transport: &receiver{}}
	if err := db.Join(store.Sink{Name: c.hook.Name}, true); err != nil {
		b.Fatal(err)
	}
	commit(b, db, false, stories(b.N)...)
	f := logReader{db: db, name: c.hook.Name, deliver: c.deliver}
	b.ResetTimer()
	for range b.N {
		must(f.deliverPage(b.Context()))
	}
}
