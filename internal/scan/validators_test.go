package scan_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
)

// stubbornRig watches a server that answers 304 to whoever sends back its one ETag. statuses scans, and lists the answers.
func stubbornRig(t *testing.T) (r *rig, statuses func(page string, scans int) string) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("ETag", `"same"`)
		if request.Header.Get("If-None-Match") != "" {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		fmt.Fprint(w, r.pages["/p"])
	}))
	t.Cleanup(site.Close)
	r = newRig(t, "targets: [{id: p, url: "+site.URL+", fields: {note: b}}]")
	return r, func(page string, scans int) string {
		var seen []string
		for range scans {
			result := r.scan("p", page)
			seen = append(seen, fmt.Sprint(result.HTTPStatus)+strings.Repeat("!", len(result.Events)))
		}
		return strings.Join(seen, " ")
	}
}

func TestNotModifiedIsBelievedForAWhile(t *testing.T) {
	r, statuses := stubbornRig(t)
	expect := func(page, want string) {
		t.Helper()
		if got := statuses(page, len(strings.Fields(want))); got != want {
			t.Errorf("%s: got %s, want %s", page, got, want)
		}
	}
	expect("<b>open</b>", "200 304 304 304 304 304 200 304")
	r.now = r.now.Add(7 * time.Hour)
	expect("<b>open</b>", "200 304 304 304")
	expect("<b>shut</b>", "304 304 200! 200 200")
}

func TestA304DoesNotMendABrokenRead(t *testing.T) {
	r, statuses := stubbornRig(t)
	statuses("<b>open</b>", 1)
	r.now = r.now.Add(7 * time.Hour)
	for range 2 {
		if result := r.scan("p", "<p>nothing</p>"); result.Outcome != radar.ScanBroken {
			t.Fatalf("got %s after HTTP %d", result.Outcome, result.HTTPStatus)
		}
	}
}
