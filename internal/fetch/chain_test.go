package fetch

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"testing"
)

func TestRedirectsAreLimited(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if left, _ := strconv.Atoi(r.FormValue("left")); left > 0 {
			redirectTo(fmt.Sprint("/?left=", left-1))(w, r)
		}
	})
	if got := mustFetch(t, direct(t), trusted(server.URL+"?left=10"), Turn{}).URL; got != server.URL+"/?left=0" {
		t.Errorf("ended at %s", got)
	}
	_ = wantFailure(t, direct(t), trusted(server.URL+"?left=11"), "more than 10")
	_ = wantFailure(t, direct(t), trusted(serve(t, redirectTo("app:"+token)).URL), "not an http")
}

func TestRedirectsKeepSecretsAtHome(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		for _, name := range []string{"X-Key", "Cookie", "Authorization", "Referer"} {
			page(r.Header.Get(name))(w, r)
		}
		page(r.Host+r.FormValue("q"))(w, r)
	})
	c := inMemory(t, Options{AllowPrivate: loopback}, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Set-Cookie", "session="+token)
		w.Header().Set("Location", other.URL+"/?q=价格 表")
		w.WriteHeader(http.StatusFound)
	})
	r := untrusted("http://me:" + token + "@shop.example/" + token)
	r.Headers = headers{"X-Key": token, "Cookie": "a=" + token, "Host": "inner.example"}
	wantBody(t, c, r, Turn{}, other.Listener.Addr().String()+"价格 表")
}

func TestWhichHopsGetTheUsersHeaders(t *testing.T) {
	for _, tc := range []struct {
		from, to string
		want     bool
	}{
		{"http://a.example/", "http://A.example:80/x", true},
		{"http://a.example/", "https://a.example/", true},
		{"https://a.example/", "http://a.example/", false},
		{"https://a.example/", "http://a.example:443/", false},
		{"http://a.example/", "http://a.example:81/", false},
		{"http://a.example/", "https://www.a.example/", false},
	} {
		from, _ := parseAddress(tc.from)
		to, _ := parseAddress(tc.to)
		if got := (&chain{origin: from, url: to}).atOrigin(); got != tc.want {
			t.Errorf("%s to %s = %v", tc.from, tc.to, got)
		}
	}
}

func TestCookiesLastForOneChain(t *testing.T) {
	issued := 0
	r := trusted(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if cookie, _ := r.Cookie("pass"); cookie.Value == "stale" {
			issued++
			w.Header().Set("Set-Cookie", fmt.Sprint("pass=", issued))
			redirectTo("/")(w, r)
			return
		}
		page(r.Header.Get("Cookie"))(w, r)
	}).URL)
	r.Headers = headers{"Cookie": "pass=stale; lang=zh"}
	c := direct(t)
	wantBody(t, c, r, Turn{}, "lang=zh; pass=1")
	wantBody(t, c, r, Turn{}, "lang=zh; pass=2")
}

func TestRedirectedPost(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if status, err := strconv.Atoi(r.URL.RawQuery); err == nil {
			http.Redirect(w, r, "/end", status)
			return
		}
		body, _ := io.ReadAll(r.Body)
		page(r.Method+r.Header.Get("Content-Type")+string(body))(w, r)
	})
	const again = "POSTapplication/json{}"
	for status, want := range map[string]string{"301": "GET", "302": "GET", "303": "GET", "307": again, "308": again} {
		r := trusted(server.URL + "?" + status)
		r.Body = "{}"
		wantBody(t, direct(t), r, Turn{}, want)
	}
}
