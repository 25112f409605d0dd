package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"plfm-radar/internal/server"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/managetest"
)

func TestPagesOverruleAJudgementOfferARuleAndShowWhatMatches(t *testing.T) {
	w := managetest.New(t, "")
	w.Define(store.KindChannel, "{id: chat, type: webhook, url: SITE/chat}")
	w.Define(store.KindGroup, "{id: g}")
	w.Define(store.KindTarget, "{id: a, url: SITE/a, group: g}")
	for _, figures := range [][2]int{{0, 10}, {0, 11}, {1, 11}, {2, 11}, {3, 11}} {
		w.Read("a", fmt.Sprintf("<h1>Harbour</h1><p>Boats out: %d</p><p>Views: %d</p>", figures[0], figures[1]))
	}
	handler, err := server.New(t.Context(), w.Engine, server.Options{})
	w.Must(err)
	for _, step := range []struct{ method, path, form, want string }{
		{http.MethodGet, "/", "", "Treat as news"},
		{http.MethodGet, "/events/1", "", `name="place" value="Views: …"`},
		{http.MethodPost, "/targets/a/overrule", "event=1", "/targets/a"},
		{http.MethodGet, "/events/1", "", "Stop treating as news"},
		{http.MethodGet, "/targets/a", "", "Treated as news"},
		{http.MethodPost, "/events/2/dismiss", "back=/targets", "/targets"},
		{http.MethodPost, "/events/3/dismiss", "back=/targets", "/targets"},
		{http.MethodPost, "/events/4/dismiss", "back=/targets", "/events/4"},
		{http.MethodGet, "/events/4", "", "it would have stopped 3 alerts"},
		{http.MethodGet, "/api/v1/events/4/offer", "", `"stopped":[{"id":4,`},
		{http.MethodPut, "/api/v1/groups/g", `{"keywords":["boat"]}`, `"matches":{"count":1,`},
		{http.MethodGet, "/api/v1/targets/a/matches", "", `"title":"Boats out: 3"`},
	} {
		request := httptest.NewRequestWithContext(t.Context(), step.method, "http://localhost"+step.path, strings.NewReader(step.form))
		request.RemoteAddr = "127.0.0.1:50000"
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		reply := httptest.NewRecorder()
		handler.ServeHTTP(reply, request)
		if got := reply.Header().Get("Location") + reply.Body.String(); !strings.Contains(got, step.want) {
			t.Fatalf("%s %s lacks %q: %s", step.method, step.path, step.want, got)
		}
	}
}
