package engine_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
)

// listener answers anything, as a site or as a proxy, and notes the paths.
type listener struct {
	*httptest.Server
	mu    sync.Mutex
	paths []string
}

func listen(t *testing.T) *listener {
	l := &listener{}
	l.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if r.URL.Path != "/robots.txt" {
			l.paths = append(l.paths, r.URL.Path)
		}
		fmt.Fprint(w, "<p>Open from nine to five</p>")
	}))
	t.Cleanup(l.Close)
	return l
}

func (l *listener) heard() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(l.paths))), " ")
}

func TestAProxyFromTheDashboardReadsNoSecretOfTheFile(t *testing.T) {
	ctx, site, proxy := t.Context(), listen(t), listen(t)
	expand := strings.NewReplacer("SITE", site.URL, "PROXY", proxy.URL).Replace
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	file, err := config.Parse(filepath.Join(t.TempDir(), "radar.yaml"), []byte(expand(`
fetch: {host_interval: 0s, allow_private: [127.0.0.0/8]}
channels: [{id: chat, type: webhook, url: SITE/chat}]
templates: {member: {cookie: a=hush}, fixed: {url: "SITE/${KEY}-too"}}
targets:
  - {id: open, url: SITE/open}
  - {id: login, url: SITE/login, use: member}
  - {id: variable, url: "SITE/${KEY}"}
`)), func(name string) (string, bool) { return map[string]string{"KEY": "hush"}[name], name == "KEY" })
	must(err)
	e, err := engine.Open(ctx, file, slog.New(slog.DiscardHandler))
	must(err)
	t.Cleanup(func() { must(e.Close()) })
	_, err = e.Live.Save(ctx,
		config.Edit{Kind: store.KindSettings, Body: expand("fetch: {proxy: PROXY}")},
		config.Edit{Kind: store.KindTarget, Origin: store.OriginWeb, Body: expand("{id: heir, url: SITE/heir, use: member}")},
		config.Edit{Kind: store.KindTarget, Origin: store.OriginWeb, Body: "{id: fixed, use: fixed}"},
		config.Edit{Kind: store.KindTarget, Origin: store.OriginWeb, Body: expand("{id: own, url: SITE/own, cookie: a=mine}")})
	must(err)

	must(e.Round(ctx, e.Plan().Targets(), func(scan.Result) {}))
	must(e.Deliverer.Test(ctx, e.Plan(), e.Plan().Channel("chat")))
	if proxy.heard() != "/open /own" || site.heard() != "/chat /heir /hush /hush-too /login" {
		t.Errorf("the proxy read %q, and %q went past it", proxy.heard(), site.heard())
	}
}
