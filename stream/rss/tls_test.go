package rss

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestHTTPS(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user+":"+password != "ann:secret" || r.ProtoMajor != 2 {
			w.WriteHeader(http.StatusUnauthorized)
		}
		write(w, formats["RSS"])
	}))
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	address := strings.Replace(server.URL, "//", "//ann:secret@", 1)

	_, err := NewClient("1").Fetch(t.Context(), address, "")
	if err == nil || !strings.Contains(err.Error(), "certificate is not trusted") || strings.Contains(err.Error(), "secret") {
		t.Errorf("an unknown certificate gave %v", err)
	}
	client := NewClient("1")
	client.transports.anywhere.TLSClientConfig.RootCAs = server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	if feed, err := client.Fetch(t.Context(), address, ""); err != nil || len(feed.Articles) != 1 {
		t.Errorf("a trusted certificate gave %+v, %v", feed, err)
	}
}
