package lineage

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"strings"

	"github.com/trackerd/trackerd/window"
)

const (
	topicIDLength = 12 // and a thread's
	eventIDLength = 24
)

// IsID reports whether text is spelled as the id of a topic or a thread.
func IsID(text string) bool {
	return len(text) == topicIDLength && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

// salt keeps ids apart from those of other desks and other settings. It spells
// out only what bears on the result. Any change here changes every later id.
func salt(s Settings) string {
	w := s.Window
	text := fmt.Sprintf("%q %d %d %s %t", s.Desk, w.Length.Nanoseconds(), w.Hop.Nanoseconds(), w.Method, w.Pretokenized)
	if w.Method == window.Islands {
		text += fmt.Sprintf(" %s %g", w.Variant, w.Ts)
	}
	return text
}

// newID derives an id from what it names, and never from a counter: a tracker
// restored from a backup must not give an old id to something new.
func (s *step) newID(length int, parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %q", s.salt, s.End.UnixMilli(), parts))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:length])
}
