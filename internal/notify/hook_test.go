package notify

import (
	"strings"
	"testing"

	"github.com/trackerd/trackerd/lineage"
)

func TestAddNamesAHookAndGuessesItsPreset(t *testing.T) {
	var hooks []Hook
	for _, test := range []struct {
		url    Secret
		name   string
		preset Preset
	}{
		{"https://hooks.slack.com/services/a", "hooks.slack.com", Slack},
		{"https://hooks.slack.com/services/b", "hooks.slack.com-2", Slack},
		{"https://Discord.com/api/webhooks/1/a", "discord.com", Discord},
		{"https://api.telegram.org/bot1:a/sendMessage?chat_id=1", "api.telegram.org", Telegram},
		{" https://ntfy.sh/a\n", "ntfy.sh", Ntfy},
		{"http://alerts:9093/api/v2/alerts", "alerts", Alertmanager},
		{"http://kafka:8080/", "kafka-2", Webhook},
	} {
		hooks = must(Add(hooks, Hook{URL: test.url}))
		if h := hooks[len(hooks)-1]; h.Name != test.name || h.Preset != test.preset {
			t.Errorf("got %s, a %s hook; want %s, a %s hook", h.Name, h.Preset, test.name, test.preset)
		}
	}
}

func TestAddSaysWhatIsWrong(t *testing.T) {
	for want, h := range map[string]Hook{
		"starts with https://": {URL: "hooks.slack.com/hush"},
		"whsec_":               {URL: receiverURL, Secret: "hush!"},
		"24 bytes":             {URL: receiverURL, Secret: "whsec_hushhushhushhushhushhushhushhus="},
		"is taken":             {URL: receiverURL, Name: "Ops"},
		"BotFather":            {Preset: Telegram, Chat: "1"},
		"needs a chat":         {Preset: Telegram, Token: "hush"},
		"its topic":            {URL: "https://ntfy.sh/"},
		"one line":             {URL: receiverURL, Token: "hush\nhush"},
		"page must":            {URL: receiverURL, Page: "desk.example"},
		"window.closed":        {URL: "https://ntfy.sh/hush", Filter: Filter{Types: []lineage.Type{lineage.WindowClosed}}},
	} {
		if _, err := Add([]Hook{{Name: "ops"}}, h); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("got %v, want an error with %q and no secret", err, want)
		}
	}
}
