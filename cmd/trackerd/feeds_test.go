package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

func TestFeedsCheck(t *testing.T) {
	mux := http.NewServeMux()
	for path, body := range map[string]string{
		"/old":     `<rss><channel><title>Courier</title><item><title>A</title><pubDate>2020-03-10T09:30:00Z</pubDate></item></channel></rss>`,
		"/undated": `<rss><channel><item><title>A</title></item></channel></rss>`,
		"/partial": `<rss><channel><item><title>A</title></item><item></item></channel></rss>`,
		"/empty":   `<rss><channel></channel></rss>`,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
	}
	server := httptest.NewServer(mux)
	defer server.Close()

	t.Setenv("COLUMNS", "")
	var out strings.Builder
	cmd := newRootCommand()
	cmd.SetOut(&out)
	cmd.SetArgs([]string{"feeds", "check", server.URL + "/old", server.URL + "/undated", server.URL + "/partial", server.URL + "/empty", server.URL + "/secret"})
	if err := cmd.Execute(); err == nil || err.Error() != "1 of 5 feeds failed" {
		t.Errorf("error %v", err)
	}
	for _, row := range []string{
		`stale +1 +2020-03-10 09:30Z +Courier \(127.0.0.1:\d+\)`,
		`ok +1 +Feed 2 .* 1 with no usable date`,
		`partial +1 +Feed 3 .* the item on line 1: it has no text`,
		`empty +0 +Feed 4 `,
		`failed +Feed 5 \(127.0.0.1:\d+\) +there is no feed at this address.*HTTP 404`,
	} {
		if !regexp.MustCompile(row).MatchString(out.String()) {
			t.Errorf("no row like %q in\n%s", row, &out)
		}
	}
}
