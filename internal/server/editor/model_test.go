package editor

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/browsertest"
	"plfm-radar/internal/testkit/modeltest"
)

func TestAModelIsTriedSavedAndAskedFor(t *testing.T) {
	const key = "sk-0123456789"
	service, other := modeltest.New(t), modeltest.New(t)
	r := start(t, "fetch: {allow_private: [127.0.0.0/8]}")
	r.get("/settings").press("test").shows("#outcome", "no language model is set up")
	r.get("/settings").press("test", "ai.url", service.URL).shows(beside("ai.model"), "needs its name")
	r.get("/settings").press("test", "ai.url", strings.TrimSuffix(service.URL, "/v1"), "ai.model", "small").shows("#outcome", "ends in /v1")
	tried := r.get("/settings").press("test", "ai.url", service.URL, "ai.model", "small", "ai.key", key)
	tried.shows("#outcome", "AI summary: In short").press("save")

	r.get("/settings").press("test").shows("#outcome", "The model works")
	if sent := service.Requests()[1].Header.Get("Authorization"); sent != "Bearer "+key {
		t.Errorf("the saved key was sent as %q", sent)
	}
	r.get("/settings").press("test", "ai.url", other.URL).shows(beside("ai.key"), "somewhere else")
	if len(other.Requests()) > 0 {
		t.Error("the saved key went to another address")
	}

	r.get("/new-group").press("save", "id", "policy", "interest", "Taxes", "translate", "zh")
	r.wantStored(store.KindGroup, "policy", "interest", "Taxes")
	r.wantStored(store.KindGroup, "policy", "translate", "zh")
}

func TestAModelFromTheDashboardKeepsOffPrivateAddresses(t *testing.T) {
	service := modeltest.New(t)
	r, line := start(t, ""), `ai: {url: "`+service.URL+`", model: "small"}`
	for _, button := range []string{"test", "save"} {
		r.get("/settings").press(button, "ai.url", service.URL, "ai.model", "small").shows(beside("ai.url"), line)
	}
	if len(service.Requests()) > 0 {
		t.Error("the service was reached")
	}
	start(t, line).get("/settings").press("test").shows("#outcome", "The model works")
}

func TestBrowserTestsAModelAndEnterSaves(t *testing.T) {
	service := modeltest.New(t)
	r, ctx := start(t, loopback), browsertest.Start(t)
	browsertest.Do(ctx, t, chromedp.Navigate(r.app+"/settings"), click("[data-section=model] summary"),
		typeInto(`[name="ai.url"]`, service.URL), typeInto(`[name="ai.model"]`, "small"),
		click("[value=test]"), waitForText("#outcome .ok", "AI summary"), waitFor(".bar [value=save]"),
		typeInto(`[name="ai.budget"]`, "50\r"), waitFor("main > .notice"))
	r.wantStored(store.KindSettings, store.OriginWeb, "ai.budget", "50")
}
