package rss

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

func TestWhichAddressesArePrivate(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 " +
			":: ::1 ::ffff:127.0.0.1 ::10.0.0.1 fc00::1 fe80::1%eth0 fec0::1%eth0 64:ff9b::10.0.0.1",
		false: "203.0.113.7 172.32.0.1 2001:db8::1 64:ff9b::203.0.113.7",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPrivate(netip.MustParseAddr(address)) != want {
				t.Errorf("%s: private is not %t", address, want)
			}
		}
	}
}

func TestAPublicOnlyDialNeverConnectsToLoopback(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	if _, err := dial(t.Context(), server.Listener.Addr().String(), true); !errors.Is(err, errPrivate) {
		t.Errorf("got %v", err)
	}
}

func TestAPublicOnlySubscriptionReachesNothingPrivate(t *testing.T) {
	var reached atomic.Int32
	client, n := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Query().Has("redirect"):
			http.Redirect(w, r, r.URL.Query().Get("redirect"), http.StatusFound)
		case r.URL.Query().Has("feed"):
			write(w, advertising(r.URL.Query().Get("feed")))
		default:
			reached.Add(1)
			write(w, formats["RSS"])
		}
	})
	try := func(address string, want error) {
		t.Helper()
		reached.Store(0)
		_, err := client.Preview(t.Context(), Subscription{URL: address, PublicOnly: true}, "")
		if !errors.Is(err, want) || want != nil && reached.Load() > 0 {
			t.Errorf("%s: got %v, want %v", address, err, want)
		}
	}
	if _, err := client.Fetch(t.Context(), "http://rebound.example", ""); err != nil { // leaves a connection to borrow
		t.Fatal(err)
	}
	try("http://a.example/?feed=http://b.example/", nil)
	for _, address := range []string{"http://wiki.internal/", "http://rebound.example/"} {
		try(address, ErrNotPublic)
		try("http://a.example/?redirect="+address, ErrNotPublic)
		try("http://a.example/?feed="+address, ErrNotPublic)
	}
	n.proxy = &url.URL{Scheme: "http", Host: "proxy.internal:3128"}
	try("https://wiki.internal/", ErrNotPublic)
	try("http://rebound.example/", errUnchecked)
}
