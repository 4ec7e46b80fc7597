package notify

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/http"
	"net/url"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
)

const (
	largestBurst = 10 // events in one message; more would not be read
	mostLinks    = 3  // for each event
)

// A service is what a preset knows of the other end.
type service struct {
	chat     format        // nil for a service that programs read
	burst    int           // the most events in one request
	interval time.Duration // the pause between requests that keeps under its rate limit
}

func (p Preset) service() service {
	switch p {
	case Slack:
		return service{slack, largestBurst, time.Second}
	case Discord:
		return service{discord, largestBurst, 2 * time.Second}
	case Telegram:
		return service{telegram, largestBurst, 3 * time.Second}
	case Ntfy:
		return service{ntfy, largestBurst, 5 * time.Second}
	default:
		return service{burst: 1}
	}
}

// userAgent names the client. Discord may block one that is not in its own form.
func (p Preset) userAgent() string {
	if p != Discord {
		return "trackerd"
	}
	version := "devel"
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		version = info.Main.Version[1:]
	}
	return "DiscordBot (https://github.com/trackerd/trackerd, " + version + ")"
}

// An alert is an event on its way to a hook.
type alert struct {
	position   uint64 // in the log
	event      lineage.Event
	json       []byte            // the event, exactly as logged
	publishers map[string]string // the names of its articles' sources, if they are known
}

func newAlert(position uint64, e lineage.Event) (alert, error) {
	entry, err := store.NewEntry(&e, false)
	return alert{position: position, event: e, json: entry.JSON}, err
}

// A request is what a hook posts for the first few of some alerts.
type request struct {
	alerts []alert
	target *url.URL
	body   []byte
	draft  draft
}

// compose makes a request of as many of the alerts as fit in one, and at least
// the first. An alert that is too long by itself gives up its links.
func (h Hook) compose(alerts []alert) request {
	service := h.Preset.service()
	n, links := min(len(alerts), service.burst), mostLinks
	for {
		r := request{alerts: alerts[:n], body: alerts[0].json, draft: draft{links: links, page: h.Page, publishers: map[string]string{}}}
		r.target, _ = webURL(string(h.URL))
		for _, a := range r.alerts {
			r.draft.events = append(r.draft.events, h.Filter.shown(a.event))
			maps.Copy(r.draft.publishers, a.publishers)
		}
		if h.Preset == Alertmanager {
			r.body = h.postable(r.target, []store.Firing{fireNow(r.draft.events[0])})
		}
		if service.chat == nil {
			return r
		}
		var fits bool
		r.body, fits = service.chat(h, r.target, r.draft)
		switch {
		case fits || links == 0:
			return r
		case n > 1:
			n--
		default:
			links--
		}
	}
}

// id is the same each time that the same events are sent, and has none of the
// full stops that Standard Webhooks forbids.
func (r request) id() string {
	hash := sha256.New()
	for _, a := range r.alerts {
		hash.Write([]byte(a.event.Source + "\n" + a.event.ID + "\n"))
	}
	return "msg_" + hex.EncodeToString(hash.Sum(nil)[:16])
}

// sign turns r into one attempt's HTTP request, with the hook's credentials.
func (h Hook) sign(ctx context.Context, r request) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, r.target.String(), bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", h.Preset.userAgent())
	req.Header.Set("Content-Type", "application/json")
	if h.Preset == Webhook {
		req.Header.Set("Content-Type", "application/cloudevents+json")
	}
	if h.Token != "" && h.Preset != Telegram {
		req.Header.Set("Authorization", "Bearer "+string(h.Token))
	}
	id, now := r.id(), time.Now()
	req.Header.Set(standardwebhooks.HeaderWebhookID, id)
	req.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if h.Secret == "" {
		return req, nil
	}
	signer, err := standardwebhooks.NewWebhook(string(h.Secret))
	if err != nil {
		return nil, err
	}
	signature, err := signer.Sign(id, now, r.body)
	req.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return req, err
}
