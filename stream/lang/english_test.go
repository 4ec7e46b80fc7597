package lang

import (
	"testing"

	"github.com/kljensen/snowball/english"
)

func TestEnglishStemsAreTheLibrarysForEveryEnding(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyz'"
	for _, start := range []string{"", "y", "consolidat", "developme"} {
		for _, a := range letters {
			for _, b := range letters {
				for _, c := range letters {
					word := start + string([]rune{a, b, c})
					if got, want := stemEnglish(word), english.Stem(word, true); got != want {
						t.Fatalf("%s gives %s, want %s", word, got, want)
					}
				}
			}
		}
	}
}
