// Package notify reads the event log and delivers it: to hooks, and to Kafka.
// Each sink follows the log at its own pace, from a cursor kept in the store.
package notify

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/trackerd/trackerd/lineage"
)

// A Preset is the kind of service that a hook posts to.
type Preset string

// The presets.
const (
	Webhook      Preset = "webhook"
	Slack        Preset = "slack"
	Discord      Preset = "discord"
	Telegram     Preset = "telegram"
	Ntfy         Preset = "ntfy"
	Alertmanager Preset = "alertmanager"
)

// Presets lists every preset.
func Presets() []Preset { return []Preset{Webhook, Slack, Discord, Telegram, Ntfy, Alertmanager} }

// A Secret is text that is never printed or serialised by accident.
type Secret string

const redacted = "[redacted]"

func (Secret) String() string { return redacted }

// GoString hides the secret from %#v.
func (Secret) GoString() string { return redacted }

// MarshalText hides the secret from encoders.
func (Secret) MarshalText() ([]byte, error) { return []byte(redacted), nil }

// A Hook says which events to post, where, and in what form.
type Hook struct {
	Name   string // owns the cursor, so everything else may change; by default the URL's host
	Preset Preset // by default, what the URL suggests
	URL    Secret // chat services put their credentials in the path
	Secret Secret // signs each request under Standard Webhooks
	Token  Secret // Telegram's bot token; for the others, a bearer token
	Chat   string // Telegram's chat id
	Page   string // where people reach trackerd's pages, for a link to the topic
	Filter Filter

	Briefing Daily // when it is sent one, if ever

	unnamed bool // Add chose the name
}

// Add checks a hook, fills in its defaults, and appends it to hooks. The rest
// of the package takes only hooks that came through here.
func Add(hooks []Hook, h Hook) (_ []Hook, err error) {
	for _, s := range []*Secret{&h.URL, &h.Secret, &h.Token} {
		*s = Secret(strings.TrimSpace(string(*s))) // pasted, or read from a file
	}
	if h.URL == "" && (h.Preset == Telegram || h.Chat != "") {
		h.URL = telegramAPI
	}
	target, ok := webURL(string(h.URL))
	if !ok {
		return nil, errors.New("a hook needs a url that starts with https:// or http://")
	}
	h.Preset = cmp.Or(h.Preset, presetOf(target))
	if err := h.check(target); err != nil {
		return nil, err
	}
	h.Filter, err = h.Filter.For(h.Preset)
	if err != nil {
		return nil, err
	}
	h.unnamed = h.Name == ""
	if h.unnamed {
		h.Name = freeName(hooks, target)
	} else if taken(hooks, h.Name) {
		return nil, fmt.Errorf("the name %q is taken; each hook needs a name of its own", h.Name)
	}
	return append(hooks, h), nil
}

// IsChat reports whether people read what the hook is sent.
func (h Hook) IsChat() bool { return h.Preset.service().chat != nil }

// shortestKey is the fewest bytes that Standard Webhooks allows in a secret.
const shortestKey = 24

func (h Hook) check(target *url.URL) error {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(string(h.Secret), "whsec_"))
	if h.Secret != "" && (err != nil || len(key) < shortestKey) {
		return fmt.Errorf(`a hook's secret is "whsec_" and then %d bytes or more in base64; make one with: echo whsec_$(openssl rand -base64 32)`, shortestKey)
	}
	if _, ok := webURL(h.Page); h.Page != "" && !ok {
		return errors.New("a hook's page must start with https:// or http://")
	}
	switch {
	case !slices.Contains(Presets(), h.Preset):
		return fmt.Errorf("the preset %q is not one of %v", h.Preset, Presets())
	case strings.ContainsFunc(string(h.Token), unicode.IsControl):
		return errors.New("a hook's token must be one line of text")
	case h.Preset != Webhook && slices.Contains(h.Filter.Types, lineage.WindowClosed):
		return errHeartbeat
	case !h.Briefing.IsZero() && !h.IsChat():
		return errors.New("only a slack, discord, telegram or ntfy hook can be sent a briefing; if this is one, set its preset")
	case h.Filter.NoEvents && h.Briefing.IsZero():
		return errors.New("a hook with no alerts and no briefing would be sent nothing")
	case h.Chat != "" && h.Preset != Telegram:
		return errors.New("only a telegram hook has a chat")
	case h.Preset == Telegram && h.Token == "" && !strings.Contains(target.Path, "/bot"):
		return errors.New("a telegram hook needs the token that BotFather gave its bot")
	case h.Preset == Telegram && h.Chat == "" && target.Query().Get("chat_id") == "":
		return errors.New("a telegram hook needs a chat, such as -1001234567890 or @channel")
	case h.Preset == Ntfy && strings.Trim(target.Path, "/") == "":
		return errors.New("an ntfy hook's url must end with its topic, as in https://ntfy.sh/my-topic")
	}
	return nil
}

var errHeartbeat = errors.New("only the preset webhook can send window.closed")

const telegramAPI = "https://api.telegram.org"

func presetOf(target *url.URL) Preset {
	switch strings.ToLower(target.Hostname()) {
	case "hooks.slack.com", "hooks.slack-gov.com":
		return Slack
	case "discord.com", "discordapp.com", "ptb.discord.com", "canary.discord.com":
		return Discord
	case "api.telegram.org":
		return Telegram
	case "ntfy.sh":
		return Ntfy
	}
	if strings.HasSuffix(target.Path, alertmanagerPath) {
		return Alertmanager
	}
	return Webhook
}

// webURL parses an absolute http or https URL.
func webURL(text string) (*url.URL, bool) {
	u, err := url.Parse(text)
	return u, err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}
