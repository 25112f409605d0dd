package setup_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"plfm-radar/internal/config/setup"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/enginetest"
)

func TestAggregatorsGetTheirPresets(t *testing.T) {
	const (
		rows     = `[{"id": "a", "title": "Ferry resumes", "url": "/a", "hot": 9}, {"id": "b", "title": "Bridge opens", "url": "/b", "hot": 7}]`
		newsnow  = `{"status": "success", "id": "port", "updatedTime": 1, "items": ` + rows + `}`
		dailyhot = `{"code": 200, "updateTime": "", "fromCache": false, "data": ` + rows + `}`
	)
	e := enginetest.Open(t, "fetch: {host_interval: 0s}\ntargets: [{id: dailyhot, url: 'http://127.0.0.1/'}]")
	surveyor := setup.Surveyor{Client: e.Client, Plan: e.Plan()}
	for name, c := range map[string]struct {
		path, reply string
		kind        radar.Kind
		id, preset  string
	}{
		"by address":                    {path: "/api/s?id=port", reply: newsnow, id: "newsnow", preset: "newsnow"},
		"by reply":                      {path: "/mirror", reply: newsnow, id: "newsnow", preset: "newsnow"},
		"with an id that is taken":      {path: "/port", reply: dailyhot, id: "dailyhot-2", preset: "dailyhot"},
		"other software at the address": {path: "/api/s?id=port", reply: rows, id: "page"},
		"a kind that was asked for":     {path: "/api/s?id=port", reply: newsnow, kind: radar.KindList, id: "page"},
	} {
		t.Run(name, func(t *testing.T) {
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				_, _ = io.WriteString(w, c.reply)
			}))
			defer site.Close()
			survey, err := surveyor.Look(t.Context(), fetch.Request{URL: radar.Secret(site.URL + c.path), Trusted: true}, c.kind)
			if err != nil {
				t.Fatal(err)
			}
			p := survey.Proposals[0]
			setting := func(name string) string { return p.Settings.Get(name).String() }
			if setting("id") != c.id || setting("preset") != c.preset || setting("url") != site.URL+c.path || len(p.Result.Snapshot.Items) != 2 {
				t.Errorf("got %s with %d items", p.Settings, len(p.Result.Snapshot.Items))
			}
		})
	}
}
