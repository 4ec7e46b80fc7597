package notify

import (
	"html"
	"net/url"
	"path"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A chatMessage is for people to read: some alerts, or a briefing.
type chatMessage interface {
	title() string
	body(markup) string
	text(markup) string // the title and the body together
	destination() string
}

// A format puts a message into a service's JSON, points target at the service's
// endpoint, and reports whether the message is within the service's size.
type format func(h Hook, target *url.URL, d chatMessage) (body []byte, fits bool)

// unmention keeps a name after an @ from notifying anyone, with a word joiner.
const unmention = "@\u2060"

// slack writes mrkdwn. That has entities for &, < and >, but no escape for its
// style marks, which are swapped for characters that look the same.
func slack(_ Hook, _ *url.URL, d chatMessage) ([]byte, bool) {
	text := d.text(markup{
		escape: strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "*", "∗", "_", "ˍ", "~", "∼", "`", "ˋ", "@", unmention).Replace,
		bold:   func(text string) string { return "*" + text + "*" },
		link: func(text, address string) string {
			return "<" + strings.ReplaceAll(address, "&", "&amp;") + "|" + text + ">"
		},
	})
	return encode(struct {
		Text        string `json:"text"`
		UnfurlLinks bool   `json:"unfurl_links"`
		UnfurlMedia bool   `json:"unfurl_media"`
	}{Text: text}), length(text) <= 4000
}

// discord puts the title in the content, which notifications show, and the
// rest in an embed, which holds twice as much and previews no links.
func discord(_ Hook, target *url.URL, d chatMessage) ([]byte, bool) {
	query := target.Query()
	query.Set("wait", "true") // or Discord reports success before it has saved the message
	target.RawQuery = query.Encode()

	var escapes []string
	for _, mark := range "\\*_~`|[]<>#@" {
		escapes = append(escapes, string(mark), `\`+string(mark))
	}
	m := markup{
		escape: strings.NewReplacer(append(escapes, "://", `\://`)...).Replace,
		bold:   func(text string) string { return "**" + text + "**" },
		link:   func(text, address string) string { return "[" + text + "](" + address + ")" },
	}
	type embed struct {
		Description string `json:"description"`
	}
	type mentions struct {
		Parse []string `json:"parse"`
	}
	body := d.body(m)
	return encode(struct {
		Content         string   `json:"content"`
		Embeds          []embed  `json:"embeds"`
		AllowedMentions mentions `json:"allowed_mentions"` // empty, so that it pings nobody
	}{Content: m.bold(m.escape(d.title())), Embeds: []embed{{body}}}), length(body) <= 4096
}

// telegram writes the Bot API's HTML.
func telegram(h Hook, target *url.URL, d chatMessage) ([]byte, bool) {
	if h.Token != "" {
		target.Path = path.Join("/", target.Path, "bot"+string(h.Token))
	}
	if path.Base(target.Path) != "sendMessage" {
		target.Path = path.Join(target.Path, "sendMessage")
	}
	chat := h.Chat
	if chat == "" {
		chat = target.Query().Get("chat_id")
	}
	text := d.text(markup{
		escape: strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", unmention).Replace,
		bold:   func(text string) string { return "<b>" + text + "</b>" },
		link: func(text, address string) string {
			return `<a href="` + html.EscapeString(address) + `">` + text + "</a>"
		},
	})
	type preview struct {
		Disabled bool `json:"is_disabled"`
	}
	return encode(struct {
		Chat      string  `json:"chat_id"`
		Text      string  `json:"text"`
		ParseMode string  `json:"parse_mode"`
		Preview   preview `json:"link_preview_options"`
	}{chat, text, "HTML", preview{Disabled: true}}), length(text) <= 4096
}

// ntfy publishes JSON, which keeps headlines out of HTTP headers. That goes to
// the server's root, with the topic in the body.
func ntfy(_ Hook, target *url.URL, d chatMessage) ([]byte, bool) {
	root, topic := path.Split(strings.TrimRight(target.Path, "/"))
	target.Path = root
	body := encode(struct {
		Topic   string `json:"topic"`
		Title   string `json:"title"`
		Message string `json:"message"`
		Click   string `json:"click,omitempty"`
	}{topic, d.title(), d.body(plain()), d.destination()})
	// Past 4,096 bytes a message becomes an attachment, and phones' push
	// services count the title and the link too.
	return body, len(body) <= 3800
}

// length counts as the strictest of the services does, in UTF-16 units.
func length(text string) int { return len(utf16.Encode([]rune(text))) }

// encode marshals a payload of strings, times and numbers, which cannot fail.
func encode[T any](payload T) []byte {
	body, _ := json.Marshal(payload, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return body
}
