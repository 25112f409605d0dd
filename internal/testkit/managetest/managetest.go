// Package managetest is a real radar with a site to watch, for the tests of actions.
package managetest

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

// Owner is a user of the pages.
var Owner = radar.Owner(radar.ViaPages)

// World is an engine whose file is on disk, and a site on loopback. In any text given to it, SITE stands for that site.
type World struct {
	*engine.Engine
	manage.Manager
	T testing.TB
	// File is the path of the configuration.
	File string

	site  string
	mu    sync.Mutex
	pages map[string]string
	posts map[string]int
}

const settings = `
language: en
timezone: UTC
fetch: {host_interval: 0s, proxy: direct, allow_private: [127.0.0.0/8]}
alerts: {window: 0s, hold: 0s, merge: 0s, retry: [0s]}
report: {daily: "off", weekly: "off"}
`

// New returns a world whose file also holds some YAML.
func New(t testing.TB, yaml string) *World {
	w := &World{T: t, File: filepath.Join(t.TempDir(), "radar.yaml"), pages: map[string]string{}, posts: map[string]int{}}
	site := httptest.NewServer(http.HandlerFunc(w.serve))
	t.Cleanup(site.Close)
	w.site = site.URL
	text := []byte(settings + w.Expand(yaml))
	w.Must(os.WriteFile(w.File, text, 0o600))
	file, err := config.Parse(w.File, text, func(string) (string, bool) { return "", false })
	w.Must(err)
	file.Database = radar.Secret(storetest.Database(t, filepath.Dir(w.File)))
	w.Engine, err = engine.Open(t.Context(), file, slog.New(slog.DiscardHandler))
	w.Must(err)
	t.Cleanup(func() { w.Must(w.Close()) })
	w.Manager = manage.New(w.Engine)
	return w
}

// serve answers 404 for a path that was not published, so a channel that posts there fails.
func (w *World) serve(reply http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	page, found := w.pages[r.URL.Path]
	if !found {
		http.NotFound(reply, r)
		return
	}
	if r.Method == http.MethodPost {
		w.posts[r.URL.Path]++
	}
	fmt.Fprint(reply, page)
}

// Must ends the test on an error.
func (w *World) Must(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}

// Expand puts the site's address into a text.
func (w *World) Expand(text string) string { return strings.ReplaceAll(text, "SITE", w.site) }

// Publish has the site serve a page.
func (w *World) Publish(path, page string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pages[path] = page
}

// Posts counts the messages that arrived at a path.
func (w *World) Posts(path string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.posts[path]
}

// Shop is a product's page, whose price is in an element of some class.
func Shop(class string, price int) string {
	return fmt.Sprintf(`<html><h1>Desk lamp</h1><span class="%s">¥%d</span><p class="promo">Free shipping</p></html>`, class, price)
}

// Change reads YAML as a new definition, or with an id as the new text of that one.
func (w *World) Change(kind store.DefinitionKind, id, yaml string) manage.Change {
	w.T.Helper()
	settings, err := config.Settings(w.Expand(yaml))
	w.Must(err)
	return manage.Change{Kind: kind, ID: id, Settings: settings}
}

// Define saves new definitions, as the pages would.
func (w *World) Define(kind store.DefinitionKind, yamls ...string) {
	w.T.Helper()
	var changes []manage.Change
	for _, yaml := range yamls {
		changes = append(changes, w.Change(kind, "", yaml))
	}
	_, err := w.Save(w.T.Context(), Owner, manage.AskIfNeeded, changes...)
	w.Must(err)
}

// Read publishes a page at a target's address, and scans it. It sends nothing.
func (w *World) Read(id, page string) scan.Result {
	w.T.Helper()
	t := w.Plan().Target(id)
	address, err := url.Parse(t.Request.URL.Reveal())
	w.Must(err)
	w.Publish(address.Path, page)
	result, err := w.Scanner.Scan(w.T.Context(), scan.Job{Plan: w.Plan(), Target: t})
	w.Must(err)
	return result
}

// Flush sends what is due.
func (w *World) Flush() { w.Must(w.SendDue(w.T.Context(), Owner)) }

// Status returns a target's standing.
func (w *World) Status(id string) radar.Status {
	status, _, err := w.Store.Status(w.T.Context(), id)
	w.Must(err)
	return status
}

// Alerts returns the latest alerts, newest first.
func (w *World) Alerts() []radar.Alert {
	alerts, err := w.Store.LatestAlerts(w.T.Context(), 100)
	w.Must(err)
	return alerts
}
