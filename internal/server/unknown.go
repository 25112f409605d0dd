package server

import (
	"net/http"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
)

// apiFallback takes what no route of the API does, so that a program gets problem details and not a page.
const apiFallback = "/api/"

func unknownRoute(mux *http.ServeMux, gate *access.Gate) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
			if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != apiFallback {
				allowed = append(allowed, method)
			}
		}
		if len(allowed) == 0 {
			gate.Refuse(w, r, http.StatusNotFound,
				radar.Say("The API has no such route. /api/v1/openapi.json lists them.", "API 没有这个路由，全部路由见 /api/v1/openapi.json。"))
			return
		}
		methods := strings.Join(allowed, ", ")
		w.Header().Set("Allow", methods)
		gate.Refuse(w, r, http.StatusMethodNotAllowed, radar.Say("This route takes only %s.", "这个路由只接受 %s。", methods))
	}
}
