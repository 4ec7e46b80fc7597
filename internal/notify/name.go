package notify

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/store"
)

func taken(hooks []Hook, name string) bool {
	return name == store.KafkaSink || name == articlesSink || slices.ContainsFunc(hooks, func(h Hook) bool { return strings.EqualFold(h.Name, name) })
}

// freeName names a hook after its host, which a new token does not change.
func freeName(hooks []Hook, target *url.URL) string {
	host := strings.ToLower(target.Hostname())
	name := host
	for n := 2; taken(hooks, name); n++ {
		name = fmt.Sprintf("%s-%d", host, n)
	}
	return name
}

func (h Hook) digest() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(h.URL))) }

// keepNames gives each unnamed hook the name that its URL had before. Otherwise
// removing one of two hooks on a host would hand its cursor to the other.
func keepNames(hooks []Hook, before []store.Sink) []Hook {
	named := slices.DeleteFunc(slices.Clone(hooks), func(h Hook) bool { return h.unnamed })
	var strangers []Hook
	for _, h := range hooks {
		if !h.unnamed {
			continue
		}
		if i := slices.IndexFunc(before, func(s store.Sink) bool { return s.Digest == h.digest() && !taken(named, s.Name) }); i >= 0 {
			h.Name = before[i].Name
			named = append(named, h)
		} else {
			strangers = append(strangers, h)
		}
	}
	for _, h := range strangers {
		target, _ := webURL(string(h.URL))
		h.Name = freeName(named, target)
		named = append(named, h)
	}
	return named
}
