package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAHooksLanguagesAndCounterparts(t *testing.T) {
	for keys, want := range map[string]string{
		"preset: slack":                        "[] true",
		"preset: slack, counterparts: each":    "[] false",
		"counterparts: once":                   "[] true",
		"languages: [EN, pl-PL, deu]":          "[en pl de] false",
		"languages: [en, klingonese]":          "is not a language",
		"counterparts: never, languages: [en]": "once",
	} {
		path := filepath.Join(t.TempDir(), "trackerd.yaml")
		if err := os.WriteFile(path, []byte("hooks: [{url: 'https://a.example/', "+keys+"}]"), 0o600); err != nil {
			t.Fatal(err)
		}
		c, err := Load(path, Overrides{Connects: true})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(c.Hooks[0].Filter.Languages, c.Hooks[0].Filter.OneAlert)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", keys, got, want)
		}
	}
}
