package server

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"plfm-radar/internal/alert/feedback"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func (r *rig) signedLink(event int64, kind store.Feedback) string {
	links, err := feedback.NewSigner(r.t.Context(), r.Store)
	r.must(err)
	return feedback.Prefix + links.Token(feedback.Claim{Event: event, Kind: kind})
}

// patterns lists all that any package registered. A mux does not tell, so its tree is read by reflection.
func (r *rig) patterns() (patterns []string) {
	gate, err := access.New(r.t.Context(), r.Engine)
	r.must(err)
	mux, err := routes(r.t.Context(), r.Engine, gate, Options{})
	r.must(err)
	api, err := apiRoutes(r.Engine, gate, Options{})
	r.must(err)
	var walk func(reflect.Value)
	walk = func(v reflect.Value) {
		switch kind := v.Kind(); {
		case kind == reflect.Pointer:
			walk(v.Elem())
		case kind == reflect.Struct && v.Type().Name() == "pattern":
			patterns = append(patterns, v.FieldByName("str").String())
		case kind == reflect.Struct:
			for i := range v.NumField() {
				walk(v.Field(i))
			}
		case kind == reflect.Slice || kind == reflect.Map:
			for _, inner := range v.Seq2() {
				walk(inner)
			}
		}
	}
	walk(reflect.ValueOf(mux).Elem().FieldByName("tree"))
	walk(reflect.ValueOf(api).Elem().FieldByName("tree"))
	if !slices.Contains(patterns, "GET /{$}") || !slices.Contains(patterns, "GET /api/v1/events") {
		r.t.Fatalf("the routes were not found among %q", patterns)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

var wildcard = regexp.MustCompile(`\{[^}]*\}`)

// fill turns a pattern into a request, with a value in each of its wildcards.
func fill(pattern, value string) (method, path string) {
	method, path, hasMethod := strings.Cut(strings.TrimSuffix(pattern, "{$}"), " ")
	if !hasMethod {
		method, path = http.MethodGet, method
	}
	return method, wildcard.ReplaceAllLiteralString(strings.ReplaceAll(path, "{table}", "events"), value)
}

func TestEveryRouteIsClosedUnlessListed(t *testing.T) {
	open := []string{"GET /healthz", "GET /login", "GET /login/link/{link...}", "POST /login/link/{link...}", "GET /login/sso", "GET /login/callback",
		"GET /static/", "GET /f/", "GET /f/{id}", "POST /f/{id}", "GET /f/report/{id...}", "POST /push/{id}"}
	r := newRig(t, "password: "+password)
	for _, pattern := range r.patterns() {
		method, path := fill(pattern, "lamp")
		reply := r.request(method, path, nil)
		closed := reply.Code == http.StatusUnauthorized || strings.HasPrefix(reply.Header().Get("Location"), "/login?")
		if !closed && !slices.Contains(open, pattern) {
			t.Errorf("%s answers %d without credentials", pattern, reply.Code)
		}
	}
}

// leaving is a reader who goes away once a stream has begun.
type leaving struct {
	*httptest.ResponseRecorder
	leave context.CancelFunc
}

func (l leaving) Flush() { l.leave() }

func TestGetChangesNothingAndTellsNoSecret(t *testing.T) {
	r := newRig(t, storetest.OnSQLite+"password: "+password)
	r.site.refuse(true)
	event := r.dropPrice()[0].ID
	r.flush()
	alerts, err := r.Store.LatestAlerts(t.Context(), 1)
	r.must(err)
	r.submit("/login", "password="+url.QueryEscape(password))
	patterns := r.patterns()

	// Every commit is appended to the write-ahead log.
	log := func() []byte {
		data, err := os.ReadFile(r.Database.Reveal() + "-wal")
		r.must(err)
		return data
	}
	before := log()
	values := []string{"lamp", "shops", "team", fmt.Sprint(event), alerts[0].ID, strings.TrimPrefix(r.signedLink(event, store.Dismissed), feedback.Prefix)}
	for _, pattern := range patterns {
		for _, value := range values {
			_, path := fill(pattern, value)
			ctx, leave := context.WithCancel(t.Context())
			request := httptest.NewRequestWithContext(ctx, http.MethodGet, "http://localhost"+path, nil)
			for _, c := range r.cookies {
				request.AddCookie(c)
			}
			reply := leaving{httptest.NewRecorder(), leave}
			r.handler.ServeHTTP(reply, request)
			leave()
			switch body := reply.Body.String(); {
			case reply.Code == http.StatusInternalServerError || strings.HasPrefix(reply.Header().Get("Location"), "/login"):
				t.Errorf("GET %s answers %d", path, reply.Code)
			case strings.Contains(body, password) || strings.Contains(body, channelSecret):
				t.Errorf("GET %s shows a secret", path)
			case !bytes.Equal(log(), before):
				t.Errorf("GET %s wrote to the database", path)
				before = log()
			}
			if !wildcard.MatchString(pattern) {
				break
			}
		}
	}
	if r.submit("/bulk/pause", "id=lamp"); bytes.Equal(log(), before) {
		t.Error("a write does not show in the log, so this test proves nothing")
	}
}

func TestEveryAddressKeepsThePrefix(t *testing.T) {
	r := newRig(t, "public_url: http://localhost/radar")
	r.dropPrice()
	r.scan("hot", rankingPage("alpha", "beta"))
	r.scan("hot", rankingPage("beta", "gamma"))
	r.flush()
	for _, path := range []string{"/", "/targets", "/targets/lamp", "/targets/hot", "/targets/hot/item?key=beta", "/events/1", "/alerts", "/reports", "/effectiveness", "/tokens"} {
		page := r.get("/radar" + path)
		r.counts(page, "[style], style, script:not([src])", 0) // the policy would block them
		for _, attribute := range []string{"href", "src", "action", "formaction", "data-pulse"} {
			page.Find("[" + attribute + "]").Each(func(_ int, s *goquery.Selection) {
				if to := s.AttrOr(attribute, ""); !strings.HasPrefix(to, "/radar/") && !strings.HasPrefix(to, r.site.URL) && to != "#main" {
					t.Errorf("%s refers to %s", path, to)
				}
			})
		}
	}
}

func TestFormsLeadBackToThisSiteOnly(t *testing.T) {
	r := newRig(t, "")
	for back, want := range map[string]string{"/alerts?status=failed": "/alerts?status=failed", "//example.com": "/", `/\example.com`: "/", "https://example.com": "/", "/\t/example.com": "/"} {
		if got := r.request(http.MethodPost, "/language", url.Values{"back": {back}}).Header().Get("Location"); got != want {
			t.Errorf("back=%q leads to %q, want %q", back, got, want)
		}
	}
}

func TestFormsLeadBackThroughAProxyThatRewritesTheHost(t *testing.T) {
	r := newRig(t, "public_url: https://example.com/radar")
	for from, want := range map[string]string{"https://example.com/radar/targets/lamp?span=7d": "/radar/targets/lamp?span=7d", "https://example.com/radar//other.example": "/radar/targets", "": "/radar/targets"} {
		request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://localhost/bulk/pause", nil), httptest.NewRecorder()
		request.Header.Set("Referer", from)
		r.handler.ServeHTTP(reply, request)
		if got := reply.Header().Get("Location"); got != want {
			t.Errorf("a form on %q leads to %q, want %q", from, got, want)
		}
	}
}

func TestSavingThePublicAddressLeadsUnderItsPrefix(t *testing.T) {
	r, page := newRig(t, ""), "/settings"
	for _, prefix := range []string{"/radar", "/watch", ""} {
		form := url.Values{"do": {"save"}, "public_url": {"http://localhost" + prefix}, "version": {r.get(page).Find("[name=version]").AttrOr("value", "")}}
		if page = r.request(http.MethodPost, page, form).Header().Get("Location"); page != prefix+"/settings" {
			t.Fatalf("saving the prefix %q leads to %q", prefix, page)
		}
	}
}

func TestTheAPIAnswersAWrongRouteWithProblemDetails(t *testing.T) {
	r := newRig(t, "")
	for _, c := range []struct {
		method, path string
		status       int
		allow        string
	}{
		{http.MethodGet, "/api/v1/target", http.StatusNotFound, ""},
		{http.MethodGet, "/api/v1/targets/lamp/scan", http.StatusMethodNotAllowed, "POST"},
		{http.MethodPatch, "/api/v1/targets/lamp", http.StatusMethodNotAllowed, "GET, PUT, DELETE"},
	} {
		reply := r.request(c.method, c.path, nil)
		if h := reply.Header(); reply.Code != c.status || h.Get("Allow") != c.allow || h.Get("Content-Type") != "application/problem+json" {
			t.Errorf("%s %s: got %d with %v, want %d and Allow %q", c.method, c.path, reply.Code, h, c.status, c.allow)
		}
	}
}

func TestATokenIsShownOnceAndCanBeRevoked(t *testing.T) {
	r := newRig(t, "password: "+password)
	r.submit("/login", "password="+url.QueryEscape(password))
	token := words(r.submit("/tokens", "name=reader&scope=feed"), "#token")
	feed := "/feeds/all?token=" + token
	r.parse(r.request(http.MethodGet, feed, nil), http.StatusOK)
	page := r.get("/tokens")
	if strings.Contains(page.Text(), token) {
		t.Error("the token is shown again")
	}
	r.submit(page.Find("td form").AttrOr("action", ""), "")
	r.parse(r.request(http.MethodGet, feed, nil), http.StatusUnauthorized)
}
