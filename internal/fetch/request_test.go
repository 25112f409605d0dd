package fetch

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"plfm-radar/internal/radar"
)

type headers = map[string]radar.Secret

func TestPastedAddresses(t *testing.T) {
	for _, tc := range []struct{ pasted, want, host string }{
		{" HTTPS://Shop.Example\n", "https://shop.example/", "shop.example:443"},
		{"http://a.example/s?q=华为 手机#top", "http://a.example/s?q=%E5%8D%8E%E4%B8%BA%20%E6%89%8B%E6%9C%BA", "a.example:80"},
		{"http://a.example/词/a%2Fb(1)", "http://a.example/%E8%AF%8D/a%2Fb(1)", "a.example:80"},
		{"http://a.example/50%off?z=%2b&a[]=1|2&p=5%", "http://a.example/50%25off?z=%2b&a[]=1|2&p=5%", "a.example:80"},
		{"https://Bücher.example:8443/", "https://xn--bcher-kva.example:8443/", "xn--bcher-kva.example:8443"},
		{"http://例子。example/", "http://xn--fsqu00a.example/", "xn--fsqu00a.example:80"},
		{"http://me:p@ss 密@[::1]:81/", "http://me:p%40ss%20%E5%AF%86@[::1]:81/", "[::1]:81"},
	} {
		u, err := parseAddress(tc.pasted)
		if host := untrusted(tc.pasted).Host(); err != nil || u.String() != tc.want || host != tc.host {
			t.Errorf("%q = %v at %s (%v), want %s at %s", tc.pasted, u, host, err, tc.want, tc.host)
		}
	}
	for _, bad := range []string{"", "a.example/", "ftp://a.example/", "file:///", "http:///", "http://a b/", "http://a.example:70000/"} {
		_, err := parseAddress(bad + token)
		_ = wantCause(t, err, "http://")
	}
}

func TestAnyPathAndQuerySurvive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "x" + rapid.StringMatching(`[^#?%&+;/]*`).Draw(t, "text") + "x"
		u, err := parseAddress("http://a.example/" + text + "?q=" + text)
		if err != nil {
			t.Fatal(err)
		}
		sent, err := url.ParseRequestURI(u.RequestURI())
		if err != nil || strings.Contains(u.RequestURI(), " ") || sent.Path != "/"+text || sent.Query().Get("q") != text {
			t.Fatalf("sent as %q (%v)", u.RequestURI(), err)
		}
	})
}

func TestKey(t *testing.T) {
	const address = "http://a.example/"
	same := Request{URL: "http://A.example#top", Method: "get", Headers: headers{"x-a": "1"}, Timeout: time.Minute}
	if same.Key() != (Request{URL: address, Headers: headers{"X-A": "1"}}).Key() {
		t.Error("two spellings of one request have different keys")
	}
	seen := map[string]int{}
	for i, r := range []Request{
		{URL: address}, {URL: address + "?a"}, {URL: "http://me:1@a.example/"}, {URL: "http://me:2@a.example/"},
		{URL: address, Trusted: true}, {URL: address, Method: "POST"}, {URL: address, Body: "a"}, {URL: address, Body: "b"},
		{URL: address, Proxy: "http://p.example"}, {URL: address, Proxy: noProxy},
		{URL: address, Headers: headers{"A": "bc"}}, {URL: address, Headers: headers{"Ab": "c"}}, {URL: address, Headers: headers{"A": "b"}},
	} {
		if j, ok := seen[r.Key()]; ok {
			t.Errorf("requests %d and %d have one key", j, i)
		}
		seen[r.Key()] = i
	}
}

func TestWhatIsSent(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, r.Method+" "+r.Host+" "+string(body)+"\r\n")
		_ = r.Header.Write(w)
	})
	for _, tc := range []struct {
		request Request
		want    string
	}{
		{Request{}, "Safari/537.36 PLFM_RADAR/1\r"},
		{Request{}, "Accept: text/html"},
		{Request{Headers: headers{"user-agent": "mine\n"}}, "User-Agent: mine\r"},
		{Request{Headers: headers{"host": "inner.example"}}, "GET inner.example "},
		{Request{Method: "put", Body: "hello"}, " hello\r"},
		{Request{Body: "hello"}, "POST "},
		{Request{Body: "hello"}, "Content-Type: text/plain"},
		{Request{Body: `{"a": "b=c"}`}, "Content-Type: application/json\r"},
		{Request{Body: "a=1&b=2"}, "Content-Type: application/x-www-form-urlencoded\r"},
		{Request{Body: "{}", Headers: headers{"content-type": "text/x-mine"}}, "Content-Type: text/x-mine\r"},
	} {
		tc.request.URL, tc.request.Trusted = radar.Secret(server.URL), true
		if got := string(mustFetch(t, direct(t), tc.request, Turn{}).Body); !strings.Contains(got, tc.want) {
			t.Errorf("request lacks %q:\n%s", tc.want, got)
		}
	}
}

func TestCredentialsBecomeBasicAuth(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			redirectTo("/inner")(w, r)
			return
		}
		user, password, _ := r.BasicAuth()
		page(user+" "+password)(w, r)
	})
	reply := mustFetch(t, direct(t), trusted(strings.Replace(server.URL, "//", "//me:"+token+"@", 1)), Turn{})
	if string(reply.Body) != "me "+token || reply.URL != server.URL+"/inner" {
		t.Errorf("got %q from %s", reply.Body, reply.URL)
	}
}

func TestUnsendableRequests(t *testing.T) {
	r := trusted(serve(t, page("")).URL)
	r.Headers = headers{"X-Key": token + "\nX-Other: 1"}
	_ = wantFailure(t, direct(t), r, "X-Key", "one line")
	r.Headers = headers{"X-Key: " + token: ""}
	_ = wantFailure(t, direct(t), r, "`headers`")
	r.Headers, r.Method = nil, "GET /"+token
	_ = wantFailure(t, direct(t), r, "`method`")
}
