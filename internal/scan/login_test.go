package scan_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/servertest"
)

func TestTheJarFollowsRenewalsAcrossFailuresAndRestarts(t *testing.T) {
	// The site takes each session id once, and fails on the second.
	var session atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch cookie := r.Header.Get("Cookie"); {
		case r.URL.Path == "/robots.txt" && cookie == "":
			w.WriteHeader(http.StatusNotFound)
		case cookie != fmt.Sprint("id=", session.Load()):
			t.Errorf("%s got the cookie %q in session %d", r.URL, cookie, session.Load())
		default:
			w.Header().Set("Set-Cookie", fmt.Sprint("id=", session.Add(1)))
			if cookie == "id=1" {
				w.WriteHeader(http.StatusInternalServerError)
			}
			fmt.Fprint(w, "<p>members only")
		}
	}))
	t.Cleanup(site.Close)
	yaml := fmt.Sprintf(`targets: [{id: p, url: %s, cookie: "Cookie: id=0", cookie_jar: true}]`, site.URL)
	r := newRig(t, yaml)
	expect := func(want radar.Outcome) {
		t.Helper()
		if got := r.scan("p", ""); got.Outcome != want {
			t.Fatalf("got %s (%s), want %s", got.Outcome, got.Error.EN, want)
		}
	}
	expect(radar.ScanOK)
	expect(radar.ScanFailed)
	r = newRigOn(t, r.database, yaml)
	expect(radar.ScanOK)
	session.Store(70)
	r.edit(strings.Replace(yaml, "id=0", "id=70", 1))
	expect(radar.ScanOK)
}

func TestAuthoritiesAreStoredAndWeakTLSWarns(t *testing.T) {
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>notice") }))
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.StartTLS()
	t.Cleanup(site.Close)
	r, folder := newRig(t, ""), t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "ca.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	yaml := r.file(fmt.Sprintf(`targets: [{id: own, url: %s, tls: {ca: ca.pem}}, {id: any, url: %[1]s, tls: {verify: false}}, {id: strict, url: %[1]s}]`, site.URL))
	file, err := config.Parse(filepath.Join(folder, "radar.yaml"), []byte(yaml), func(string) (string, bool) { return "", false })
	if err != nil || len(file.Warnings) != 1 {
		t.Fatalf("got %v and %+v, want one warning", err, file)
	}
	if err := r.Live.Apply(t.Context(), file); err != nil {
		t.Fatal(err)
	}
	// This process has only the database.
	r.Live = config.NewLive(r.Store, func(*config.Plan) {})
	if err := r.Live.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]radar.Outcome{"own": radar.ScanOK, "any": radar.ScanOK, "strict": radar.ScanFailed} {
		result := r.scan(id, "")
		status, _, err := r.Store.Status(t.Context(), id)
		if err != nil || result.Outcome != want || strings.Contains(status.Warning.EN, "verify: false") != (id == "any") {
			t.Errorf("%s: %s (%s, %v) with the warning %q", id, result.Outcome, result.Error.EN, err, status.Warning.EN)
		}
	}
}

func TestLoginSettingsThatAreRefused(t *testing.T) {
	r := newRig(t, "")
	for body, words := range map[string]string{
		"tls: {ca: ca.pem}":                             "only the configuration file",
		"cookie: s3cr3t":                                "names with their values",
		"auth: {username: 'a:s3cr3t'}":                  "colon",
		"steps: [{click: a}]":                           "need `browser: true`",
		"browser: true, steps: [{click: a, scroll: 1}]": "takes one of",
		"browser: true, steps: [{fill: a}]":             "go together",
		"browser: true, body: a=1":                      "with GET",
	} {
		_, _, err := r.Live.Try(t.Context(), config.Edit{Kind: store.KindTarget, Origin: store.OriginWeb, Body: "{id: a, url: 'https://a.example/', " + body + "}"})
		if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "s3cr3t") {
			t.Errorf("%s: error = %v, want %q", body, err, words)
		}
	}
	if _, _, err := r.Live.Try(t.Context(), config.Edit{Kind: store.KindSettings, Body: "fetch: {browser: {path: chrome}}"}); err == nil {
		t.Error("the browser's program was set from outside the file")
	}

	stored := radar.Fields{
		{Name: "url", Value: radar.Text("https://a.example/")},
		{Name: "auth", Value: radar.Object(radar.Fields{{Name: "password", Value: radar.Text("s3cr3t")}})},
	}
	edited := config.Conceal(store.KindTarget, store.OriginWeb, stored)
	edited.Set("url", radar.Text("https://b.example/"))
	if _, err := config.Restore(store.KindTarget, edited, stored); err == nil {
		t.Error("a saved password followed the address to another host")
	}
}

func TestARenderedPageIsScanned(t *testing.T) {
	servertest.Find(t, "chromium", "")
	r := newRig(t, with(shop, "browser: true, timeout: 2m, steps: [{wait_for: b}]"))
	page := func(price int) string {
		return fmt.Sprintf(`<html><body><script>document.body.appendChild(document.createElement('b')).append(%d)</script>`, price)
	}
	r.expect("p", page(1899), "")
	if result := r.scan("p", page(1599)); !strings.Contains(told(result), "price 1899>1599") {
		t.Errorf("got %q (%s)", told(result), result.Error.EN)
	}
}
