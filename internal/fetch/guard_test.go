package fetch

import (
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAllowed(t *testing.T) {
	allow := []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16"), netip.MustParsePrefix("fe80::/64")}
	for _, tc := range []struct {
		addresses      string
		public, listed bool
	}{
		{"93.184.216.34 198.18.0.1 198.19.255.255 2600::1 ::ffff:93.184.216.34 64:ff9b::5db8:d822", true, true},
		{"10.1.2.3 ::ffff:10.1.2.3 fe80::1%eth0", false, true},
		{"10.2.0.1 127.0.0.1 0.0.0.0 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1 255.255.255.255", false, false},
		{":: ::1 fd00::1 ff02::1 ::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1:: 2001:db8::1%eth0", false, false},
	} {
		for text := range strings.FieldsSeq(tc.addresses) {
			if addr := netip.MustParseAddr(text); Allowed(addr, nil) != tc.public || Allowed(addr, allow) != tc.listed {
				t.Errorf("%s: allowed %v, and %v with the list", addr, Allowed(addr, nil), Allowed(addr, allow))
			}
		}
	}
	if Allowed(netip.Addr{}, allow) {
		t.Error("the zero address is allowed")
	}
}

func TestNameAllowed(t *testing.T) {
	for name, want := range map[string]bool{
		"shop.example": true, "163.example": true, "198.18.0.1": true, "notlocalhost": true,
		"localhost": false, "a.localhost.": false, "10.0.0.1": false, "10.0.0.1.": false, "::1": false,
		"127.1": false, "2130706433": false, "0x7f000001": false, "0177.0.0.1": false,
	} {
		if nameAllowed(name, nil) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
	if !nameAllowed("localhost", loopback) {
		t.Error("localhost is refused although its network is listed")
	}
}

func TestUntrustedRequestsNeedAllowPrivate(t *testing.T) {
	var hits atomic.Int32
	server := serve(t, func(http.ResponseWriter, *http.Request) { hits.Add(1) })
	c, r := direct(t), untrusted(server.URL+"/"+token)

	// The trusted request leaves a connection and a shared reply behind.
	mustFetch(t, c, trusted(r.URL.Reveal()), Turn{Shared: true})
	_, err := c.Fetch(t.Context(), r, Turn{Shared: true})
	_ = wantCause(t, err, "127.0.0.1", "fetch.allow_private")
	_, err = c.Send(t.Context(), r)
	_ = wantCause(t, err, "fetch.allow_private")

	c.Configure(Options{Proxy: noProxy, AllowPrivate: loopback})
	mustFetch(t, c, r, Turn{})
	c.Configure(Options{Proxy: noProxy})
	_ = wantFailure(t, c, r, "fetch.allow_private")
	if hits.Load() != 2 {
		t.Errorf("the server saw %d requests, want 2", hits.Load())
	}
}

func TestTrustEndsAtAPublicHost(t *testing.T) {
	inner := serve(t, page("inner"))
	c := inMemory(t, Options{}, redirectTo(inner.URL))
	viaPublic := trusted(serve(t, redirectTo("http://shop.example/")).URL)

	wantBody(t, c, trusted(serve(t, redirectTo(inner.URL)).URL), Turn{}, "inner")
	_ = wantFailure(t, c, trusted("http://shop.example/"), "fetch.allow_private")
	_ = wantFailure(t, c, viaPublic, "fetch.allow_private")
	c.Configure(Options{Proxy: noProxy, AllowPrivate: loopback})
	wantBody(t, c, viaPublic, Turn{}, "inner")
}
