package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trackerd/trackerd/internal/notify"
)

func TestTheBriefingFlagIsForChatHooksWithNoTimeOfTheirOwn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "c.yaml")
	text := "desks: {sport: {}}\nhooks:\n- {url: 'https://chat.example/a', preset: slack, desks: sport, briefing: 6:00 Asia/Tokyo, alerts: false}\n" +
		"- {url: 'https://chat.example/b', preset: ntfy}\n- https://pager.example/"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := Load(path, Overrides{Briefing: "07:30", Connects: true})
	if err != nil {
		t.Fatal(err)
	}
	for i, text := range []string{"06:00 Asia/Tokyo", "07:30", "never"} {
		var want notify.Daily
		_ = want.Set(text) // which leaves it zero for the last
		if h := c.Hooks[i]; h.Briefing != want || h.Filter.NoEvents != (i == 0) {
			t.Errorf("hook %d is %+v", i, h)
		}
	}
	for at, want := range map[string]string{"07:30": "needs a Slack", "7am": "--briefing: give a time of day"} {
		if _, err := Load("", Overrides{Briefing: at, Connects: true}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v", at, err)
		}
	}
}
