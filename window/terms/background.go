package terms

import (
	"strings"
	"time"
)

// A Background is how common the terms of one language have been over the last
// few windows. One window alone cannot tell a rare word from an uncommon one.
type Background struct {
	Lang      string
	Updated   time.Time
	Texts     int            // none once it has faded away
	TextsWith map[string]int // by key
}

// Update fades the background, and adds the texts of a window.
func (b *Background) Update(now time.Time, window *Frequencies) {
	fade := func(n int) int { return (backgroundWindows - 1) * n / backgroundWindows }
	textsWith := make(map[string]int, len(b.TextsWith))
	for key, n := range b.TextsWith {
		if fade(n) > 0 {
			textsWith[key] = fade(n)
		}
	}
	for term, n := range window.textsWith {
		if n > 0 {
			textsWith[strings.Clone(window.Key(int32(term)))] += int(n) // a key may be part of an article's text
		}
	}
	b.Updated = now
	b.Texts = fade(b.Texts) + window.Texts
	b.TextsWith = textsWith
}
