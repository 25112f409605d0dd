package server

import (
	"net/http"
	"strings"
	"testing"

	"plfm-radar/internal/testkit/storetest"
)

func TestADamagedSnapshotIsNamedOnThePageAndInTheAPI(t *testing.T) {
	s := newSite(t)
	r := rigOf(t, s, "fetch: {host_interval: 0s, proxy: direct}\ntargets: [{id: terms, url: "+s.URL+"/terms}]")
	r.scan("terms", "<p>The shop opens on weekdays.</p>")
	storetest.Exec(t, r.Database.Reveal(), `UPDATE snapshots SET body = SUBSTR(body, 1, 9)`)
	if events := r.scan("terms", "<p>The shop opens every day.</p>"); len(events) != 1 {
		t.Errorf("the next scan has %d events", len(events))
	}
	for _, path := range []string{"/targets/terms/compare?range=365d", "/api/v1/targets/terms/compare?from=2001-01-01T00:00:00Z"} {
		if reply := r.request(http.MethodGet, path, nil); !strings.Contains(reply.Body.String(), "snapshot 1 is damaged") {
			t.Errorf("%s: HTTP %d, %s", path, reply.Code, reply.Body)
		}
	}
}
