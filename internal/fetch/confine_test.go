package fetch

import (
	"io"
	"net/http"
	"testing"
)

func TestALoginInTheBodyFollowsNoRedirectToAnotherServer(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
	})
	r := trusted(home.URL)
	r.Body, r.Confined = "key="+token, true
	_ = wantFailure(t, direct(t), r, "login_hosts")
	r.LoginServers = []string{other.URL}
	wantBody(t, direct(t), r, Turn{}, "key="+token)
}

func TestLoginStepsAreNotTakenOnAnotherServersPage(t *testing.T) {
	home, other := serve(t, page("home")), serve(t, page("other"))
	c := New(Options{Proxy: noProxy, AllowPrivate: loopback})
	t.Cleanup(c.Close)
	r := untrusted(home.URL)
	r.Confined = true
	address, err := parseAddress(home.URL)
	if err != nil {
		t.Fatal(err)
	}
	visit := &Visit{client: c, network: c.network.Load(), request: r, address: address}
	for _, tc := range []struct {
		Exchange
		allowed bool
	}{
		{Exchange{URL: home.URL, Navigation: true}, true},
		{Exchange{URL: other.URL}, true},
		{Exchange{URL: other.URL, Navigation: true}, false},
	} {
		if _, err := visit.Do(t.Context(), tc.Exchange); (err == nil) != tc.allowed {
			t.Errorf("%+v gave %v", tc.Exchange, err)
		}
	}
}
