package server

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/testkit/modeltest"
)

func TestThePagesShowWhatTheModelDid(t *testing.T) {
	service, s := modeltest.New(t), newSite(t)
	r := rigOf(t, s, fmt.Sprintf(`
language: en
fetch: {host_interval: 0s}
ai: {url: %s, model: small}
targets: [{id: terms, url: %s/terms, interest: tax, summarize: true}]`, service.URL, s.URL))
	change := func(text string) string {
		events := r.scan("terms", "<p>"+text+"</p>")
		r.must(r.Model.Work(t.Context(), r.Plan))
		return fmt.Sprint("/events/", events[0].ID)
	}
	r.scan("terms", "<p>We open on weekdays.</p>")
	r.shows(r.get(change("We open on holidays.")), "main", "set aside by AI: not about tax")
	r.shows(r.get(change("Prices include tax.")), ".notice", "AI summary: In short")
	r.shows(r.get("/reports"), "main", "Set aside by AI", "not about tax")
	r.counts(r.get("/"), ".notice.bad", 0)

	service.Set(modeltest.Fail(401, "no"))
	r.shows(r.get(change("Prices exclude tax.")), "main", "not read by AI, which failed")
	r.shows(r.get("/"), ".notice.bad", "The language model is failing", "check the API key")
	if status := r.request("GET", "/api/v1/status", nil).Body.String(); !strings.Contains(status, "check the API key") {
		t.Errorf("the status is %s", status)
	}
	metrics := r.request("GET", "/metrics", nil).Body.String()
	if !strings.Contains(metrics, "radar_model_failures 3\n") || !strings.Contains(metrics, "radar_model_requests_today 3\n") {
		t.Errorf("the metrics are:\n%s", metrics)
	}
}
